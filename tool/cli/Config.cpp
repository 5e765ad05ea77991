#include "tool/cli/Config.h"

#include "matchers/core/Place.h"
#include "matchers/core/Version.h"
#include "matchers/user/Rules.h"
#include "tool/census/RuleSet.h"
#include "tool/discover/Read.h"
#include "tool/frontend/PythonNames.h"
#include "tool/support/Files.h"
#include "tool/support/Nearest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace thcm {
namespace {

constexpr unsigned OldestTorch = 113;
constexpr StringRef FileName = ".thc-migrate.yaml";
constexpr StringRef Keys[] = {"version",    "exclude", "include-paths", "defines",  "rules",
                              "skip-rules", "era",     "rule-files",    "min-torch"};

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
  if (!llvm::is_contained(Keys, entry.key))
    return fail("no key is called '" + entry.key + "'" + didYouMean(entry.key, Keys));
  if (entry.key == "version")
    return Error::success();
  if (entry.key == "min-torch")
    return minTorchOf(entry.text).moveInto(config.minTorch);
  return entry.key == "era" ? readEra(entry, config) : readList(entry, config);
}

Expected<std::shared_ptr<const SourceFile>> readYamlFile(const std::string &path) {
  auto file = readSource("", path);
  if (!file)
    return file.takeError();
  if (auto *refused = std::get_if<Omission>(&*file))
    return fail(path + ": " + refused->why);
  return std::get<0>(*file);
}

Error addRuleFiles(const SourceFile &config, const Yaml &entry) {
  for (const std::string &name : entry.words()) {
    const StringRef folder = llvm::sys::path::parent_path(config.path);
    const std::string path = name.starts_with("/") || folder == "." ? name : joinPath(folder, name);
    if (languageOf(path) != Language::Yaml || !llvm::sys::fs::is_regular_file(path))
      return fail(placeOf(config, entry.range.begin) + ": there is no .yaml file '" + path + "'");
    auto file = readYamlFile(path);
    if (Error error = file ? user::addRules(**file) : file.takeError())
      return error;
  }
  if (Error error = user::checkAgainstBuiltIn())
    return error;
  return checkOwnPythonNames();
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
  // Before any key names a rule.
  if (const Yaml *files = top->find("rule-files"))
    if (Error error = addRuleFiles(file, *files))
      return error;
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
  auto file = readYamlFile(path);
  return file ? parse(**file) : file.takeError();
}

Expected<unsigned> minTorchOf(StringRef version) {
  const unsigned number = versionOf(version).value_or(0);
  if (number < OldestTorch)
    return fail("the oldest PyTorch to serve is a version from 1.13 on, and not '" + version + "'");
  return number;
}

} // namespace thcm
