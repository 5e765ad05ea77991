#include "matchers/core/Calls.h"
#include "matchers/core/Rule.h"
#include "matchers/error/Message.h"

#include "llvm/Support/raw_ostream.h"

namespace thcm::error {
namespace {

/// The `checkGPU(state, count, tensors...)` that is all of `assertion`'s argument, if those are
/// ATen's.
std::optional<Call> checkOfAtenTensors(const Facts &facts, const Call &assertion) {
  Mention name = mentionAt(*assertion.file, assertion.open + 1);
  std::optional<Call> check = callOf(name);
  if (!name.name.ends_with("Tensor_checkGPU") || !check || check->close + 1 != assertion.close ||
      check->args.size() < 3 || !facts.has<CallFact>(check->key()))
    return std::nullopt;
  for (const CallFact &instance : facts.at<CallFact>(check->key()))
    for (StringRef type : llvm::drop_begin(instance.argTypes, 2))
      if (type != "at::Tensor")
        return std::nullopt;
  return check;
}

Finding port(const RuleContext &context, const Mention &name, const Call &call) {
  Finding finding = name.finding();
  const SourceFile &file = *call.file;
  std::optional<Call> check = checkOfAtenTensors(context.facts(), call);
  if (!check) {
    finding.replace(call.callee, "TORCH_CHECK");
    finding.insert(file.tokens[call.close].begin, ", \"arguments are located on different GPUs\"");
    finding.need("c10/util/Exception.h");
    guardAgainstElse(context.tree(), finding, call);
    return finding.exact("now TORCH_CHECK");
  }
  finding.replace({call.callee.begin, check->args[2].begin}, "at::checkAllSameGPU(__func__, {");
  for (auto [index, tensor] : llvm::enumerate(llvm::drop_begin(check->args, 2))) {
    std::string label;
    llvm::raw_string_ostream(label).write_escaped(file.slice(tensor));
    finding.wrap(tensor, "{", ", \"" + label + "\", " + llvm::Twine(index + 1) + "}");
  }
  finding.replace(file.tokens[check->close], "}");
  finding.need("ATen/TensorUtils.h");
  return finding.review("now at::checkAllSameGPU; THC also wanted that GPU to be the current one");
}

} // namespace

static Rule sameGpuRule() {
  return {.name = "error/same-gpu",
          .phase = Phase::Statements,
          .summary = "Ports THCAssertSameGPU.",
          .why = "Tensors on different GPUs still stop the call, and the message now names them.",
          .before = "THCAssertSameGPU(THCudaTensor_checkGPU(state, 2, input, weight));",
          .after =
              "at::checkAllSameGPU(__func__, {{input, \"input\", 1}, {weight, \"weight\", 2}});",
          .limits = "With any other condition it becomes a TORCH_CHECK of that condition.",
          .handles = anyOf({"THCAssertSameGPU"}),
          .propose = forEachCall(port)};
}

static const Registration Rules{sameGpuRule};

} // namespace thcm::error
