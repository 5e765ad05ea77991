#include "matchers/api/Porter.h"
#include "matchers/api/Rename.h"
#include "matchers/core/Rule.h"

namespace thcm::device {
namespace {

/// THC's formula took floats too, and ATen's does not.
bool spellOutForFloats(const RuleContext &context, const Mention &name, Finding &finding) {
  std::optional<Call> call = callOf(name);
  auto isFloating = [](const CallFact &instance) {
    return llvm::is_contained({"float", "double"}, instance.argTypes[0]);
  };
  if (!call || call->args.size() != 2 || !call->templateArgs.empty() ||
      llvm::none_of(context.facts().at<CallFact>(call->key()), isFloating))
    return true;
  finding = name.finding();
  api::Use use = api::Use::of(name);
  use.dtypes = dtypesNamed({"floating_point"});
  api::Porter(context).port(finding, use);
  return true;
}

} // namespace

static Rule ceilDivRule() {
  return withRenames({.name = "device/ceil-div",
                      .summary = "Ports THCCeilDiv and THCRoundUp.",
                      .why = "ATen's are the same formulas, for integers. On floating types the "
                             "formula is spelled out.",
                      .before = "dim3 grid(THCCeilDiv(count, 512L));",
                      .after = "dim3 grid(at::ceil_div(count, 512L));",
                      .limits = "A tree's own function of the same name is left alone."},
                     spellOutForFloats);
}

static const Registration Rules{ceilDivRule};

} // namespace thcm::device
