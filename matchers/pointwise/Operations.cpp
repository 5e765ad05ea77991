// THC's copy, equal and neg. The runtime's adapters take the same arguments.
#include "matchers/core/Calls.h"
#include "matchers/core/Declarations.h"
#include "matchers/core/Dtypes.h"
#include "matchers/core/Expression.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/Names.h"

namespace thcm::pointwise {
namespace {

/// "THCudaIntTensor_copyCudaFloat" is the operation "copy" on "Int" from "Float".
struct Operation {
  StringRef name, dtype, sourceDtype;
};

/// The dtype is empty in a generic spelling, such as THCTensor_(copy).
std::optional<Operation> operationOf(StringRef function) {
  auto [type, name] = function.split("Tensor_");
  StringRef dtype;
  if (type.consume_front("THCuda"))
    dtype = type.empty() ? "Float" : type;
  else if (!type.starts_with("THC") || type == "THChar")
    return std::nullopt;
  if (name.consume_front("copyCuda"))
    return Operation{"copy", dtype, name.empty() ? dtype : name};
  return Operation{name, dtype, dtype};
}

std::function<bool(StringRef)> isOperation(StringRef name) {
  return [name](StringRef function) {
    std::optional<Operation> operation = operationOf(function);
    return operation && operation->name == name;
  };
}

/// From 2018 on every tensor is a TensorImpl, so the call has to name the element type.
std::string elementType(const SourceFile &file, StringRef dtype) {
  if (dtype.empty())
    return StringRef(file.text).contains("scalar_t") ? "scalar_t" : "real";
  const Dtype *known = findDtype(dtype);
  return known ? known->type.str() : "";
}

/// THC's neg resizes its result. The runtime works on views and cannot, so THC still does that.
bool resizeFirst(const RuleContext &context, Finding &finding, const Mention &name,
                 const Call &call) {
  const SourceFile &file = *call.file;
  if (!llvm::all_of(call.args, [&](Range arg) { return isRepeatable(context, file, arg); }))
    return false;
  if (call.arg(1) == call.arg(2))
    return true;
  auto [prefix, suffix] = name.spelling().rsplit("neg");
  std::string resize = (prefix + "resizeAs" + suffix + "(" + call.arg(0) + ", " + call.arg(1) +
                        ", " + call.arg(2) + ")")
                           .str();
  if (call.isBlockStatement())
    finding.insert(call.callee.begin, resize + ";" + lineBreak(file, call.callee.begin));
  else
    finding.wrap(call.range(), "(" + resize + ", ", ")");
  return true;
}

/// An at::Tensor has no dtype in its type, and needs no state.
Finding portOnAten(const Mention &name, const Call &call, const Operation &operation) {
  Finding finding = name.finding();
  auto typeOf = [&](StringRef dtype) {
    return dtype.empty() ? "real" : elementType(*call.file, dtype);
  };
  std::string function = ("tensoriter::aten::" + operation.name).str();
  std::string types = typeOf(operation.dtype);
  if (operation.sourceDtype != operation.dtype)
    types += ", " + typeOf(operation.sourceDtype);
  finding.replace(call.callee, function + "<" + types + ">");
  finding.remove(call.argsWithSeparators(0, 1));
  finding.need("tensoriter/aten_ops.cuh");
  finding.group = TreeWide;
  return finding.exact("now " + function);
}

Finding port(const RuleContext &context, const Mention &name, const Call &call) {
  Finding finding = name.finding();
  const SourceFile &file = *call.file;
  Operation operation = *operationOf(name.name);
  std::string replacement = ("tensoriter::thc::" + operation.name).str();
  std::vector<CallFact> instances = context.facts().at<CallFact>(call.key());
  bool isAten = context.makes(Change::Tensors, file);
  if (auto error = errorAround(context.facts(), name.where());
      error && instances.empty() && !isAten)
    return finding.manual("this call does not compile (" + *error + "); mend that and run again");
  bool hostOnly = file.language == Language::C || file.language == Language::Cxx;
  if (instances.empty() ? hostOnly : !llvm::all_of(instances, std::mem_fn(&CallFact::isCuda)))
    return finding.manual("the host compiler builds this code, and " + replacement +
                          " needs nvcc; move the call to a .cu file");
  if (call.args.size() != 3)
    return finding.manual("a macro hides the arguments; write them out, and run again");
  if (isAten)
    return portOnAten(name, call, operation);
  if (operation.name == "neg" && !resizeFirst(context, finding, name, call))
    return finding.manual("an argument has side effects, and the resize before " + replacement +
                          " would repeat them; give it a variable, and run again");

  bool typeless = llvm::any_of(instances, [](const CallFact &instance) {
    return !StringRef(instance.argTypes[1]).contains("THCuda");
  });
  std::string types;
  if (typeless)
    types = "<" + elementType(file, operation.dtype) +
            (operation.name == "copy" ? ", " + elementType(file, operation.sourceDtype) : "") + ">";
  finding.replace(call.callee, replacement + types);
  finding.need("tensoriter/thc.cuh");
  if (!context.parsed())
    return finding.review("becomes " + replacement + "; a full scan says how");
  if (instances.empty())
    return finding.review("now " + replacement +
                          ", unchecked: no configuration of the tree compiles this call");
  if (typeless && operation.name == "copy")
    return finding.review("now " + replacement +
                          ", which pairs elements; THC from 2019 on broadcast the source");
  return finding.exact("now " + replacement);
}

/// The runtime needs nvcc. In any other code on ATen's tensors, ATen does the work.
bool isLeftToTensorRules(const RuleContext &context, const Call &call) {
  std::vector<CallFact> instances = context.facts().at<CallFact>(call.key());
  return context.makes(Change::Tensors, *call.file) &&
         (call.args.size() != 3 || instances.empty() ||
          !llvm::all_of(instances, std::mem_fn(&CallFact::isCuda)));
}

Rule operationRule(StringRef operation, Rule rule) {
  rule.makes = Change::Applies;
  rule.scope = Scope::Everywhere;
  rule.handles = isOperation(operation);
  rule.propose = [handles = rule.handles](RuleContext &context) {
    std::set<Location> accounted;
    for (const Mention &name : context.mentions()) {
      std::optional<Call> call = callOf(name);
      if (call)
        accounted.insert(call->key());
      if (context.declarations().functionAt(name))
        context.dismiss(*name.file, name.range());
      else if (call && !isLeftToTensorRules(context, *call))
        context.report(port(context, name, *call));
    }
    for (const tensor::Name &name : tensor::namesIn(context))
      if (std::optional<Call> call = callOf(name); call && isLeftToTensorRules(context, *call))
        accounted.insert(call->key());
    reportHiddenCalls(context, handles, accounted, "spell the call out, and run again");
  };
  return rule;
}

} // namespace

static Rule copyRule() {
  return operationRule(
      "copy",
      {.name = "pointwise/copy",
       .phase = Phase::Statements,
       .summary = "Ports THC's device-to-device copies, the converting ones too, to the runtime.",
       .why = "tensoriter::thc::copy pairs elements by count and casts as THC did. ATen's copy_ "
              "would broadcast, and casts a float to uint8 through int64.",
       .before = "THCudaTensor_copyCudaDouble(state, dst, src);",
       .after = "tensoriter::thc::copy(state, dst, src);",
       .limits = "The caller must be compiled by nvcc. Copies to and from the host stay THC's."});
}

static Rule equalRule() {
  return operationRule(
      "equal", {.name = "pointwise/equal",
                .phase = Phase::Statements,
                .summary = "Ports THC's equal to the runtime.",
                .why = "tensoriter::thc::equal compares in one pass with no temporary. As in THC, "
                       "a NaN is unequal to itself, and tensors of different shapes are unequal.",
                .before = "if (THCudaTensor_equal(state, a, b))",
                .after = "if (tensoriter::thc::equal(state, a, b))",
                .limits = "The caller must be compiled by nvcc."});
}

static Rule negRule() {
  return operationRule(
      "neg", {.name = "pointwise/neg",
              .phase = Phase::Statements,
              .summary = "Ports THC's neg to the runtime.",
              .why = "THC's neg resized its result. The runtime never resizes, so the port spells "
                     "that step out.",
              .before = "THCudaTensor_neg(state, result, input);",
              .after = "THCudaTensor_resizeAs(state, result, input);\n"
                       "tensoriter::thc::neg(state, result, input);",
              .limits = "The caller must be compiled by nvcc, and the arguments must have no side "
                        "effects."});
}

static const Registration Rules{copyRule, equalRule, negRule};

} // namespace thcm::pointwise
