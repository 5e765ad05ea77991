#include "matchers/core/Rename.h"

namespace thcm {
namespace {

/// `#ifdef OLD`, and `#define NEW OLD`, are how a tree supports old versions too.
bool isCompatibilityShim(const Mention &name, const Rename &row) {
  const SourceFile &file = *name.file;
  int index = file.tokens[name.first].directive;
  if (index == None || file.directives[index].name == "include")
    return false;
  const Directive &directive = file.directives[index];
  return directive.name != "define" || file.spelling(directive.first + 2) == row.to;
}

Finding rename(const Mention &name, const Rename &row) {
  Finding finding = name.finding();
  finding.replace(name.range(), row.to);
  if (!row.header.empty())
    finding.need(row.header);
  if (row.dropsState || !row.leading.empty()) {
    std::optional<Call> call = callOf(name);
    if (!call || call->args.empty() || functionDeclaredAt(name))
      return finding.manual(name.name + " is not called directly here; write " + row.to +
                            ", whose arguments differ");
    if (row.dropsState)
      finding.remove(call->argsWithSeparators(0, 1));
    else
      finding.insert(call->args[0].begin, row.leading + " ");
  }
  return finding.exact("now " + row.to);
}

} // namespace

Rule withRenames(Rule rule, Refiner refine) {
  llvm::StringMap<Rename> rows;
  for (const Rename &row : renamesOf(rule.name))
    rows[row.from] = row;
  rule.handles = [rows](StringRef name) { return rows.contains(name); };
  rule.propose = [rows, refine](RuleContext &context) {
    for (const Mention &name : context.mentions()) {
      const Rename &row = rows.at(name.name);
      Finding finding = rename(name, row);
      bool isLegacy = !refine || refine(context, name, finding);
      if (isCompatibilityShim(name, row))
        finding.hazard(name.name +
                       " serves older versions here, and is left as it is; today it is " + row.to);
      if (!isLegacy || finding.status == Status::Hazard)
        context.dismiss(*name.file, name.range());
      if (isLegacy)
        context.report(std::move(finding));
    }
  };
  return rule;
}

} // namespace thcm
