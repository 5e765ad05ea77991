#include "tool/verify/Harness.h"

#include "tool/support/Files.h"
#include "tool/verify/SideWriter.h"
#include "tool/verify/Templates.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::verification {
namespace {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;

json::Object rowOf(const Site &site) {
  const Finding &finding = *site.finding;
  return json::Object{{"file", literal(finding.file)},
                      {"line", site.position.line},
                      {"column", site.position.column},
                      {"rule", literal(finding.rule)},
                      {"status", literal(toString(finding.status))},
                      {"dtypes", json::Array(llvm::map_range(site.dtypes, literal))},
                      {"obstacle", literal(site.obstacle)}};
}

json::Object rowOf(const Entry &entry, const Targets &targets) {
  const Definition &function = entry.function;
  json::Array parameters;
  for (const Parameter &parameter : function.parameters)
    parameters.push_back(
        json::Object{{"parameter", literal(parameter.name)}, {"type", parameter.type}});
  return json::Object{
      {"name", literal(function.name)},
      {"symbol", literal(function.symbol)},
      {"dtype", literal(llvm::join(entry.dtypes, " and "))},
      {"unit", std::distance(targets.units.begin(), targets.units.find(function.unit))},
      {"result", function.result},
      {"parameters", std::move(parameters)},
      {"reaches", json::Array(entry.sites)}};
}

std::string tableOf(const Targets &targets) {
  json::Array sites, entries;
  for (const Site &site : targets.sites)
    sites.push_back(rowOf(site));
  for (const Entry &entry : targets.entries)
    entries.push_back(rowOf(entry, targets));
  return render("table.cpp",
                json::Object{{"sites", std::move(sites)}, {"entries", std::move(entries)}});
}

} // namespace

std::map<std::string, StringRef> fixedFiles() {
  static constexpr Resource GoogleTest[] = {
#include "GoogleTest.inc"
  };
  std::map<std::string, StringRef> files;
  for (const Resource &file : GoogleTest)
    files[joinPath("googletest", file.path)] = file.text;
  for (StringRef flavour : {"reference/common", "reference/torch7"})
    for (const Resource &file : resourcesUnder(joinPath("tool/verify", flavour)))
      files[joinPath(flavour, file.path)] = file.text;
  for (const Resource &file : resourcesUnder(HarnessResources))
    if (!file.path.ends_with(TemplateSuffix))
      files[file.path.str()] = file.text;
  return files;
}

Error Harness::write(StringRef folder) const {
  for (const auto &[path, text] : fixedFiles())
    if (Error error = writeFile(joinPath(folder, path), text))
      return error;
  std::ignore =
      fs::setPermissions(joinPath(folder, "run.sh"), fs::all_read | fs::all_exe | fs::owner_write);

  json::Array units;
  for (Side side : {Side::Legacy, Side::Ported})
    if (Error error = writeSide(*this, side, folder, units))
      return error;
  json::Object build{{"device", device == Device::Cpu ? "cpu" : "cuda"},
                     {"units", std::move(units)}};
  if (Error error = writeFile(joinPath(folder, "units.mk"), render("units.mk", std::move(build))))
    return error;
  return writeFile(joinPath(folder, "table.cpp"), tableOf(targets));
}

Error Harness::emit(StringRef folder) const {
  const bool existed = fs::exists(folder);
  std::error_code code;
  if (existed && (fs::directory_iterator(folder, code) != fs::directory_iterator() || code))
    return fail("'" + folder + "' is not an empty folder; name a new one for --emit");
  Error error = write(folder);
  if (error) {
    std::ignore = fs::remove_directories(folder);
    if (existed)
      std::ignore = fs::create_directory(folder);
  }
  return error;
}

} // namespace thcm::verification
