#include "tool/cli/Config.h"

#include "matchers/core/Place.h"
#include "matchers/core/Yaml.h"
#include "tool/census/RuleSet.h"
#include "tool/discover/Read.h"
#include "tool/support/Files.h"
#include "tool/support/Nearest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace thcm {
namespace {

constexpr StringRef FileName = ".thc-migrate.yaml";
constexpr StringRef Keys[] = {"version",    "exclude", "include-paths", "defines", "rules",
                              "skip-rules", "era"};

Error readEra(const Yaml &entry, Config &config) {
  if (!llvm::to_integer(entry.text, config.era.emplace(), 10) || config.era < FirstEra ||
      config.era > LastEra)
    return fail(llvm::formatv("'era' takes a year from {0} to {1}", FirstEra, LastEra));
  return Error::success();
}

Error readList(const Yaml &entry, Config &config) {
  std::vector<std::string> words = entry.words();
  if (entry.kind == Yaml::Map || llvm::is_contained(words, ""))
    return fail("'" + entry.key + "' takes a list of words, as in [a, b]; quote one that starts " +
                "with '*' or holds ': '");
  if (entry.key == "include-paths")
    config.includeDirs = words;
  if (entry.key == "defines")
    config.defines = words;
  if (entry.key.ends_with("rules")) {
    (entry.key == "rules" ? config.rules : config.skipRules) = words;
    return selectRules(words).takeError();
  }
  if (entry.key == "exclude")
    for (const std::string &pattern : words)
      if (Error error = config.excludes.add(pattern))
        return fail("'" + pattern + "' is not a pattern: " + toString(std::move(error)));
  return Error::success();
}

Error readEntry(const Yaml &entry, Config &config) {
  if (StringRef known = nearest(entry.key, Keys); known != entry.key)
    return fail("no key is called '" + entry.key + "'; did you mean '" + known + "'?");
  if (entry.key == "version")
    return Error::success();
  return entry.key == "era" ? readEra(entry, config) : readList(entry, config);
}

Expected<Config> parse(const SourceFile &file) {
  auto malformed = [&](unsigned offset, const llvm::Twine &why) {
    return fail(placeOf(file, offset) + ": " + why);
  };
  std::vector<Fault> faults;
  std::optional<Yaml> top = readYaml(file, {0, static_cast<unsigned>(file.text.size())}, faults);
  if (!top)
    return malformed(faults.front().offset, faults.front().cause);
  if (top->kind == Yaml::List || !top->text.empty())
    return malformed(top->range.begin, "this takes keys with values, as in 'exclude: [build]'");
  // First, as a later version may have other keys.
  if (const Yaml *version = top->find("version"); version && version->text != "1")
    return malformed(version->range.begin, "this thc-migrate reads version 1 of the format, and "
                                           "not '" +
                                               version->text + "'; upgrade it");
  Config config;
  llvm::StringSet<> seen;
  for (const Yaml &entry : top->children) {
    if (!seen.insert(entry.key).second)
      return malformed(entry.range.begin, "'" + entry.key + "' is given twice; merge the two");
    if (Error error = readEntry(entry, config))
      return malformed(entry.range.begin, toString(std::move(error)));
  }
  return config;
}

} // namespace

Expected<Config> readConfig(StringRef folder) {
  std::string path = joinPath(folder, FileName);
  if (!llvm::sys::fs::is_regular_file(path))
    return Config();
  auto file = readSource("", path);
  if (!file)
    return file.takeError();
  if (auto *refused = std::get_if<Omission>(&*file))
    return fail(path + ": " + refused->why);
  return parse(*std::get<0>(*file));
}

} // namespace thcm
