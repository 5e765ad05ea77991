#include "matchers/api/Porter.h"
#include "matchers/api/Rename.h"
#include "matchers/core/Expression.h"

namespace thcm::device {
namespace {

/// THC's formula took floats too, and ATen's does not.
bool spellOutForFloats(const RuleContext &context, const Mention &name, Finding &finding) {
  std::optional<Call> call = callOf(name);
  auto isFloating = [](const Operand &dividend) {
    return llvm::is_contained({"float", "double"}, dividend.parameterType);
  };
  if (!call || call->args.size() != 2 ||
      llvm::none_of(operandsAt(context.facts(), *name.file, call->args[0]), isFloating))
    return true;
  finding = name.finding();
  api::Use use = api::Use::of(context, name);
  use.dtypes = dtypesNamed({"floating_point"});
  api::Porter porter(context);
  std::optional<api::Choice> choice = porter.choose(use);
  if (!choice)
    return true;
  // With the type written out, the call converted its arguments to it.
  std::map<size_t, std::string> casts;
  for (auto [index, argument] : llvm::enumerate(call->args))
    if (Operand operand = operandAt(context, *name.file, argument);
        !call->templateArgs.empty() &&
        (operand.type.empty() || operand.type != operand.parameterType))
      casts[index] = name.file->slice(call->templateArgs[0]);
  rewrite(context, finding, *call, call->args,
          api::withCasts(api::codeFor(*choice->row, use), casts, call->args.size()));
  porter.conclude(finding, use, *choice);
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
