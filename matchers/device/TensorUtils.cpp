// THC's templates over its tensor types. An at::Tensor has no dtype in its type, so they name the
// element instead.
#include "matchers/core/Calls.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/Rows.h"

namespace thcm::device {
namespace {

api::Use useOf(const RuleContext &context, const Mention &name, tensor::Kind kind) {
  const SourceFile &file = *name.file;
  api::Use use = tensor::withKind(api::Use::of(context, name), kind);
  if (name.name == "TensorUtils") {
    size_t member = name.last + 5;
    use.symbol += "::" + file.spelling(member).str();
    use.name = file.span(name.first - (file.spelling(name.first - 1) == "typename"), member);
  } else if (use.call) {
    use.name = file.span(use.call->first, name.last);
  }
  return use;
}

void propose(RuleContext &context) {
  api::Porter porter(context);
  for (const Mention &name : context.mentions()) {
    const SourceFile &file = *name.file;
    tensor::Kind kind = tensor::kindOf(file.spelling(name.last + 2)).value_or(tensor::Kind());
    // ATen has a getTensorInfo of its own, which takes an element type.
    if (kind.element.empty() && name.name == "getTensorInfo")
      context.dismiss(file, name.range());
    if (kind.element.empty() || !context.makes(Change::Tensors, file))
      continue;
    Finding finding = name.finding();
    finding.group = TreeWide;
    api::Use use = useOf(context, name, kind);
    if (!porter.port(finding, use))
      finding.manual(use.symbol + " has no one-word equivalent here; write it on at::Tensor");
    else if (name.name == "getTensorInfo")
      finding.replace(file.tokens[name.last + 2], kind.element);
    context.report(std::move(finding));
  }
}

} // namespace

static Rule tensorUtilsRule() {
  return {.name = "device/tensor-utils",
          .phase = Phase::Declarations,
          .summary = "Ports TensorUtils and getTensorInfo to at::Tensor.",
          .why = "They took the tensor's type to learn its dtype, and now take the element type. "
                 "canUse32BitIndexMath keeps THC's limit of 2^32, where ATen's is 2^31.",
          .before = "auto info = getTensorInfo<THCTensor, unsigned>(state, input);\n"
                    "long n = TensorUtils<THCTensor>::getNumElements(state, input);",
          .after = "auto info = aten_compat::tensor_info<real, unsigned>(input);\n"
                   "long n = input.numel();",
          .limits = "The tensor's type must be written out, and not be a template's parameter.",
          .handles = anyOf({"TensorUtils", "getTensorInfo"}),
          .propose = propose};
}

static const Registration Rules{tensorUtilsRule};

} // namespace thcm::device
