#include "matchers/api/Rename.h"

#include "matchers/api/Porter.h"
#include "matchers/api/Table.h"

#include "llvm/ADT/StringSet.h"

namespace thcm {
namespace {

/// `#ifdef OLD`, and `#define NEW OLD`, are how a tree supports old versions too.
bool isCompatibilityShim(const Mention &name, StringRef now) {
  const SourceFile &file = *name.file;
  int index = file.tokens[name.first].directive;
  if (index == None || file.directives[index].name == "include")
    return false;
  const Directive &directive = file.directives[index];
  return directive.name != "define" || file.spelling(directive.first + 2) == now;
}

void propose(RuleContext &context, Refiner refine) {
  api::Porter porter(context);
  for (const Mention &name : context.mentions()) {
    const api::Use use = api::Use::of(context, name);
    const std::string now = api::headOf(api::codeFor(*api::rowsFor(use).front(), use));
    Finding finding = name.finding();
    if (!porter.port(finding, use))
      finding.manual(name.name + " is not called directly here; write " + now +
                     ", whose arguments differ");
    bool isLegacy = !refine || refine(context, name, finding);
    if (isCompatibilityShim(name, now))
      finding.hazard(name.name + " serves older versions here, and is left as it is; today it is " +
                     now);
    if (!isLegacy || finding.status == Status::Hazard)
      context.dismiss(*name.file, name.range());
    if (isLegacy)
      context.report(std::move(finding));
  }
}

} // namespace

Rule withRenames(Rule rule, Refiner refine) {
  llvm::StringSet<> names;
  for (const api::Row *row : api::table().rowsOf(rule.name))
    if (row->to())
      names.insert(row->symbol);
  rule.handles = [names](StringRef name) { return names.contains(name); };
  rule.propose = [refine](RuleContext &context) { propose(context, refine); };
  return rule;
}

} // namespace thcm
