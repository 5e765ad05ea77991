#include "tool/verify/Harness.h"

#include "tool/support/Files.h"
#include "tool/verify/Templates.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace thcm::verification {
namespace {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;

StringRef nameOf(Device device) { return device == Device::Cpu ? "cpu" : "cuda"; }

json::Value rowOf(const Harness::Row &row) {
  const Finding &finding = *row.site.finding;
  json::Object fields{{"rule", finding.rule},
                      {"file", jsonText(finding.file)},
                      {"line", row.site.position.line},
                      {"column", row.site.position.column},
                      {"status", toString(finding.status)},
                      {"obstacle", jsonText(row.site.obstacle)}};
  if (!row.name.empty())
    fields["operator"] = jsonText(row.name);
  return fields;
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

} // namespace

std::map<std::string, StringRef> fixedFiles() {
  static constexpr Resource GoogleTest[] = {
#include "GoogleTest.inc"
  };
  std::map<std::string, StringRef> files;
  for (const Resource &file : GoogleTest)
    files[joinPath("googletest", file.path)] = file.text;
  for (const Resource &file : resourcesUnder("tool/verify/verdict"))
    files[file.path.str()] = file.text;
  for (StringRef flavour : {"reference/common", "reference/torch7", "reference/fork"})
    for (const Resource &file : resourcesUnder(joinPath("tool/verify", flavour)))
      files[joinPath(flavour, file.path)] = file.text;
  for (const Resource &file : resourcesUnder(HarnessResources))
    if (!file.path.ends_with(TemplateSuffix))
      files[file.path.str()] = file.text;
  return files;
}

Harness pointwiseHarness(const Subject &subject, const Targets &targets, Device device) {
  Harness harness{
      .unit = "site",
      .ifEmpty = "the legacy tree has no pointwise site; if it is ported already, give --base"};
  for (const Site &site : targets.sites)
    harness.rows.push_back({site});
  for (const Entry &entry : targets.entries)
    harness.entries.push_back(rowOf(entry, targets));
  harness.writeSide = [&, device](Side side, StringRef folder, json::Array &units) {
    return writeSide(subject, targets, device, side, folder, units);
  };
  return harness;
}

Error Harness::writeReporter(StringRef folder, const Options &options) const {
  for (const auto &[path, text] : fixedFiles())
    if (Error error = writeFile(joinPath(folder, path), text))
      return error;
  std::ignore =
      fs::setPermissions(joinPath(folder, "run.sh"), fs::all_read | fs::all_exe | fs::owner_write);
  const json::Value settings = json::Object{
      {"device", nameOf(options.verify.device)},
      {"min_coverage", options.verify.minCoverage},
      {"verbose", options.detail == Detail::Every},
      {"unit", unit},
      {"sites", json::Array(llvm::map_range(rows, [](const Row &row) { return rowOf(row); }))}};
  return writeFile(joinPath(folder, "harness.json"), llvm::formatv("{0:2}\n", settings).str());
}

Error Harness::write(StringRef folder, const Options &options) const {
  if (Error error = writeReporter(folder, options))
    return error;
  json::Array units, sites;
  for (Side side : {Side::Legacy, Side::Ported})
    if (Error error = writeSide(side, folder, units))
      return error;
  json::Object build{{"device", nameOf(options.verify.device)}, {"units", std::move(units)}};
  if (Error error = writeFile(joinPath(folder, "units.mk"), render("units.mk", std::move(build))))
    return error;
  for (const Row &row : rows)
    sites.push_back(
        json::Object{{"dtypes", json::Array(llvm::map_range(row.site.dtypes, literal))}});
  return writeFile(joinPath(folder, "table.cpp"),
                   render("table.cpp", json::Object{{"sites", std::move(sites)},
                                                    {"entries", json::Array(entries)}}));
}

} // namespace thcm::verification
