#include "matchers/core/Calls.h"
#include "matchers/core/Rename.h"
#include "matchers/core/Rule.h"

namespace thcm::device {
namespace {

/// THC's formula took floats too, and ATen's does not.
bool spellOutForFloats(const RuleContext &context, const Mention &name, Finding &finding) {
  std::optional<Call> call = callOf(name);
  auto isFloating = [](const CallFact &instance) {
    return instance.argTypes[0] == "float" || instance.argTypes[0] == "double";
  };
  if (!call || call->args.size() != 2 || !call->templateArgs.empty() ||
      llvm::none_of(context.facts().at<CallFact>(call->key()), isFloating))
    return true;
  const SourceFile &file = *call->file;
  finding = name.finding();
  if (!isRepeatable(file, call->args[1])) {
    finding.manual(
        "at::ceil_div rejects floating types; write (a + b - 1) / b with a variable for b");
    return true;
  }
  for (Range arg : call->args)
    if (!isPrimary(file, arg))
      finding.wrap(arg, "(", ")");
  std::string divisor = call->arg(1).str();
  if (!isPrimary(file, call->args[1]))
    divisor = "(" + divisor + ")";
  finding.replace(call->callee, "(");
  finding.replace({call->args[0].end, call->args[1].begin}, " + ");
  finding.replace(file.tokens[call->close],
                  " - 1) / " + divisor + (name.name == "THCRoundUp" ? " * " + divisor : "") + ")");
  finding.exact("now THC's formula spelled out, since at::ceil_div rejects floating types");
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
                      .limits = "A tree's own function of the same name is left alone.",
                      .observe = observeCalls},
                     spellOutForFloats);
}

static const Registration Rules{ceilDivRule};

} // namespace thcm::device
