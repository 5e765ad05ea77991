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

/// Whether the build passes over the name, as it is for another version of PyTorch or CUDA.
bool isForOtherVersions(const RuleContext &context, const Mention &name) {
  const unsigned offset = name.range().begin;
  return !isBuilt(context.facts(), *name.file, offset) &&
         llvm::any_of(name.file->conditionsAt(offset), [](const auto &test) {
           return llvm::any_of(
               std::array{"VERSION", "_VER_", "__has_include", "HIP", "ROCM"},
               [&](StringRef sign) { return StringRef(test.first).contains(sign); });
         });
}

/// A row's symbol has a scope if its last word alone could mean anything. It then applies only
/// where Clang looked in that scope, and found nothing.
std::optional<api::Use> useOf(const RuleContext &context, const Mention &name) {
  api::Use use = api::Use::of(context, name);
  if (!api::rowsFor(use).empty())
    return use;
  for (const Undeclared &fact : context.facts().at<Undeclared>(name.where())) {
    StringRef symbol = fact.name;
    // All of `at` is in `torch` too, and a file may be using either.
    const bool mayBeAten = symbol.consume_front("torch::") || !symbol.contains("::");
    for (const std::string &one :
         {fact.name, "::" + fact.name, mayBeAten ? "at::" + symbol.str() : ""})
      if (api::rowsFor(use).empty())
        use.symbol = one;
    if (api::rowsFor(use).empty())
      continue;
    if (!isAccessed(*name.file, name.first)) {
      use.name.begin = name.file->tokens[qualifierStart(*name.file, name.first)].begin;
      use.whole.begin = use.name.begin;
    } else if (fact.object && api::rowsFor(use).front()->replacesCall()) {
      use.whole.begin = fact.object->begin;
      use.args = use.args.value_or(std::vector<Range>());
      use.args->insert(use.args->begin(), *fact.object);
      use.call.reset();
    }
    return use;
  }
  return std::nullopt;
}

void propose(RuleContext &context, Refiner refine) {
  api::Porter porter(context);
  for (const Mention &name : context.mentions()) {
    const std::optional<api::Use> use = useOf(context, name);
    if (!use) {
      context.dismiss(*name.file, name.range());
      continue;
    }
    const std::string now = api::headOf(api::codeFor(*api::rowsFor(*use).front(), *use));
    Finding finding = name.finding();
    if (!porter.port(finding, *use))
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

bool refineRemoved(const RuleContext &context, const Mention &name, Finding &finding) {
  finding.isNeededToRun = true;
  return !isForOtherVersions(context, name);
}

Rule withRenames(Rule rule, Refiner refine) {
  llvm::StringSet<> names;
  for (const api::Row *row : api::table().rowsOf(rule.name))
    if (row->to())
      names.insert(StringRef(row->symbol).substr(row->symbol.rfind(':') + 1));
  rule.handles = [names](StringRef name) { return names.contains(name); };
  rule.propose = [refine](RuleContext &context) { propose(context, refine); };
  return rule;
}

} // namespace thcm
