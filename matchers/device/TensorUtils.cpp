// THC's templates over its tensor types. An at::Tensor has no dtype in its type, so they name the
// element instead.
#include "matchers/core/Calls.h"
#include "matchers/core/Expression.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/Names.h"

#include "llvm/ADT/StringMap.h"

namespace thcm::device {
namespace {

constexpr StringRef Header = "aten_compat/tensor_info.cuh";

/// A method becomes a bundled function, or a member of at::Tensor.
struct Method {
  StringRef member, function, header;
};

const llvm::StringMap<Method> Methods = {
    {"canUse32BitIndexMath", {"", "aten_compat::can_use_32bit_index_math", Header}},
    {"getData", {"data_ptr"}},
    {"getDevice", {"", "aten_compat::device_of", "aten_compat/tensor.h"}},
    {"getDims", {"", "aten_compat::dims", "aten_compat/tensor.h"}},
    {"getNumElements", {"numel"}},
    {"getSize", {"size"}},
    {"getStride", {"stride"}},
    {"isContiguous", {"is_contiguous"}}};

Finding portType(const Mention &name, StringRef element) {
  const SourceFile &file = *name.file;
  Finding finding = name.finding();
  size_t member = name.last + 5;
  size_t first = name.first - (file.spelling(name.first - 1) == "typename");
  std::string type = element.str();
  if (file.spelling(member) == "AccDataType") {
    type = "at::acc_type<" + type + ", true>";
    finding.need("ATen/AccumulateType.h");
  }
  finding.replace(file.span(first, member), type);
  return finding.exact("now " + type);
}

Finding portCall(const RuleContext &context, const Mention &name, const Call &call,
                 StringRef element) {
  const SourceFile &file = *name.file;
  Finding finding = name.finding();
  if (name.name == "getTensorInfo") {
    finding.replace(file.span(call.first, name.last), "aten_compat::tensor_info");
    finding.replace(call.templateArgs[0], element);
    finding.remove(call.argsWithSeparators(0, 1));
    finding.need(Header);
    return finding.exact("now aten_compat::tensor_info");
  }
  auto found = Methods.find(call.member);
  if (found == Methods.end())
    return finding.manual("TensorUtils' " + call.member + " has no one-word equivalent; call " +
                          "THCTensor_(" + call.member + ") or write it on at::Tensor");
  auto [member, function, header] = found->second;
  Range head{call.callee.begin, call.args[1].begin};
  if (!function.empty()) {
    finding.replace(head, function + "(");
    finding.need(header);
    return finding.exact("now " + function);
  }
  std::string types = member == "data_ptr" ? "<" + element.str() + ">" : "";
  rewrite(context, finding, call, ArrayRef(call.args).drop_front(),
          "$0." + member.str() + types + "($1*)");
  return finding.exact("now " + member + "()");
}

void propose(RuleContext &context) {
  for (const Mention &name : context.mentions()) {
    const SourceFile &file = *name.file;
    StringRef element =
        tensor::kindOf(file.spelling(name.last + 2)).value_or(tensor::Kind()).element;
    // ATen has a getTensorInfo of its own, which takes an element type.
    if (element.empty() && name.name == "getTensorInfo")
      context.dismiss(file, name.range());
    if (element.empty() || !context.makes(Change::Tensors, file))
      continue;
    std::optional<Call> call = callOf(name);
    Finding finding;
    if (file.spelling(name.last + 5).ends_with("DataType") && name.name == "TensorUtils")
      finding = portType(name, element);
    else if (call && call->args.size() > 1)
      finding = portCall(context, name, *call, element);
    else
      continue;
    finding.group = TreeWide;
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
