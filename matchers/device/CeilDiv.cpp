#include "matchers/api/Porter.h"
#include "matchers/api/Rename.h"
#include "matchers/core/Expression.h"
#include "matchers/core/Outline.h"

namespace thcm::device {
namespace {

bool dividesFloats(const RuleContext &context, const Mention &callee) {
  std::optional<Call> call = callOf(callee);
  auto isFloating = [](const Operand &dividend) {
    return llvm::is_contained({"float", "double"}, dividend.parameterType);
  };
  return call && call->args.size() == 2 &&
         llvm::any_of(operandsAt(context.facts(), *callee.file, call->args[0]), isFloating);
}

/// Whether `name` is all of a macro that is called on floats.
bool dividesFloatsByAlias(const RuleContext &context, const Mention &name) {
  const Directive *macro = macroAround(*name.file, name.first);
  if (!macro || macro->last != name.last)
    return false;
  const StringRef alias = name.file->spelling(macro->first + 2);
  for (const SourceFile &file : context.tree().files())
    for (size_t i = 0; i < file.tokens.size(); ++i)
      if (file.spelling(i) == alias && dividesFloats(context, {&file, i, i}))
        return true;
  return false;
}

/// THC's formula took floats too, and ATen's does not.
bool spellOutForFloats(const RuleContext &context, const Mention &name, Finding &finding) {
  if (dividesFloatsByAlias(context, name))
    finding = name.finding().manual("ATen's function takes no floats; write the formula");
  std::optional<Call> call = callOf(name);
  if (!call || !dividesFloats(context, name))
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
