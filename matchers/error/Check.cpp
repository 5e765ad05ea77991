#include "matchers/core/Calls.h"
#include "matchers/core/Expression.h"
#include "matchers/error/Message.h"

#include "llvm/ADT/StringSwitch.h"

namespace thcm::error {
namespace {

/// THArgCheck was a function: it evaluated all of its arguments, and cut its condition to an int.
bool needsFunction(const RuleContext &context, const Call &call) {
  auto isFloating = [](const Operand &one) { return one.type == "float" || one.type == "double"; };
  return llvm::any_of(operandsAt(context.facts(), *call.file, call.args[0]), isFloating) ||
         !llvm::all_of(llvm::drop_begin(call.args),
                       [&](Range value) { return isRepeatable(context, *call.file, value); });
}

Finding port(const RuleContext &context, const Mention &name, const Call &call) {
  Finding finding = name.finding();
  // THArgCheck's second argument is the position of the argument at fault.
  size_t format =
      llvm::StringSwitch<size_t>(name.name).Case("THError", 0).Case("THArgCheck", 2).Default(1);
  bool hasMessage = name.name != "THAssert";
  if (call.args.size() < format + hasMessage)
    return finding.manual("a macro hides the arguments; write TORCH_CHECK(condition, message...), "
                          "which concatenates and takes no format");

  if (format == 2 && needsFunction(context, call)) {
    finding.replace(call.callee, "aten_compat::arg_check");
    finding.need("aten_compat/arg_check.h");
    return finding.exact("now aten_compat::arg_check, which evaluates the arguments as TH did");
  }
  finding.replace(call.callee, "TORCH_CHECK");
  finding.need("c10/util/Exception.h");
  if (format == 0)
    finding.insert(call.args[0].begin, "false, ");
  if (format == 2)
    finding.remove(call.argsWithSeparators(1, 2));
  if (hasMessage)
    portMessage(context.facts(), finding, call, format);
  guardAgainstElse(context.tree(), finding, call);
  return finding.exact("now TORCH_CHECK");
}

} // namespace

static Rule checkRule() {
  return {.name = "error/check",
          .summary = "Ports THError, THArgCheck, THAssert and THAssertMsg to TORCH_CHECK.",
          .why = "The call still stops with a RuntimeError. TH's messages are printf formats and "
                 "TORCH_CHECK concatenates, so the format is split around its values. One that a "
                 "stream would print differently, such as %.2f, goes through aten_compat::format. "
                 "TORCH_CHECK skips its message when all is well, so a THArgCheck with side "
                 "effects there becomes aten_compat::arg_check.",
          .before = "THArgCheck(n > 0, 2, \"got %d rows\", n);",
          .after = "TORCH_CHECK(n > 0, \"got \", n, \" rows\");",
          .limits = "The message loses TH's prefix, \"invalid argument 2:\". TORCH_CHECK is a "
                    "statement, so it cannot stand inside an expression.",
          .handles = anyOf({"THError", "THArgCheck", "THAssert", "THAssertMsg"}),
          .propose = forEachCall(port)};
}

static const Registration Rules{checkRule};

} // namespace thcm::error
