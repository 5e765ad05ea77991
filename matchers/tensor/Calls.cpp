#include "matchers/core/Declarations.h"
#include "matchers/core/Outline.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/Rows.h"
#include "matchers/tensor/Uses.h"

namespace thcm::tensor {
namespace {

/// The names that the `pointwise` family answers for.
bool isRuntimeOperation(Kind kind, StringRef operation) {
  return kind.isCuda && !kind.isStorage &&
         (llvm::is_contained({"copy", "equal", "neg"}, operation) ||
          operation.starts_with("copyCuda"));
}

api::Use useOf(const RuleContext &context, const Name &name, const Call &call) {
  // THTensor_fastGet2d and its kin are macros that take a tensor of any type.
  std::vector<FieldUse> reached = context.facts().at<FieldUse>(name.where());
  std::erase_if(reached, [](const FieldUse &use) { return !use.type.ends_with("Tensor"); });
  std::optional<Kind> actual =
      reached.size() == 1 && !name.file->isGeneric() ? kindOf(reached[0].type) : std::nullopt;
  api::Use use = withKind(api::Use::of(context, name), actual.value_or(name.kind));
  bool isMistyped = name.operation == "data" && !name.kind.isStorage &&
                    context.facts().has<PointerUse>(call.key());
  use.symbol = symbolOf(name.kind, "_" + name.operation + (isMistyped ? "-of-another-dtype" : ""));
  use.takesState = name.kind.isCuda;
  return use;
}

/// Checks that were already given ATen's tensors are not TH's business.
bool isLeftToOthers(const RuleContext &context, const Name &name, const Call &call) {
  return name.operation == "checkGPU" &&
         llvm::any_of(context.facts().at<CallFact>(call.key()), [](const CallFact &instance) {
           return llvm::is_contained(instance.argTypes, "at::Tensor");
         });
}

/// `#define CHECK(...) checkGPU(__VA_ARGS__)`: the state and the count are at the macro's uses.
bool portForwarder(const RuleContext &context, api::Porter &porter, Finding &finding,
                   const api::Use &use, const Call &call) {
  const Directive *definition = macroAround(*call.file, call.first);
  std::vector<const api::Row *> rows = api::rowsFor(use);
  if (!definition || use.symbol != "THTensor_checkGPU" || rows.empty() || call.args.size() != 1 ||
      call.arg(0) != "__VA_ARGS__")
    return false;
  StringRef macro = call.file->spelling(definition->first + 2);
  finding.replace(call.callee, api::headOf(api::codeFor(*rows.front(), use)));
  for (const SourceFile *file : context.tree().companions(*call.file))
    for (size_t i = 0; i < file->tokens.size(); ++i) {
      auto outer = file->spelling(i) == macro ? callOf(mentionAt(*file, i)) : std::nullopt;
      if (outer && outer->args.size() > 2 && !context.isHeld(file->at(i)) &&
          !context.isEdited({file->path, outer->args[0].begin}))
        finding.edits.push_back({file->path, outer->argsWithSeparators(0, 2)});
    }
  porter.conclude(finding, use, {rows.front()});
  finding.message += (", so " + macro + " takes only the tensors").str();
  return true;
}

void propose(RuleContext &context) {
  api::Porter porter(context);
  for (const Name &name : namesIn(context)) {
    std::optional<Call> call = name.operation.empty() ? std::nullopt : callOf(name);
    if (!call || context.declarations().functionAt(name) || context.isEdited(name.where()) ||
        name.operation.starts_with("pointwiseApply") || isLeftToOthers(context, name, *call))
      continue;
    Finding finding = name.linkedFinding();
    api::Use use = useOf(context, name, *call);
    if (!portForwarder(context, porter, finding, use, *call) && !porter.port(finding, use))
      finding.manual("no ATen call is known to match " + name.spelling() + " with " +
                     llvm::Twine(call->args.size()) + " arguments; write one on the at::Tensor");
    context.report(std::move(finding));
  }
}

} // namespace

static Rule callRule() {
  return {
      .name = "tensor/call",
      .summary = "Ports the functions of TH's tensors and storages to ATen's.",
      .why = "A function that re-pointed or resized its first tensor still does, for every "
             "holder. Where ATen's nearest call means something else, the small headers "
             "of aten_compat have one with TH's meaning. A scalar is converted to the element "
             "type first, as it was.",
      .before = "THCudaTensor_select(state, row, input, 0, i);\n"
                "THCudaTensor_cadd(state, sum, sum, 0.5f, row);",
      .after =
          "aten_compat::select(row, input, 0, i);\nsum.add_(aten_compat::paired(row, sum), 0.5f);",
      .limits = "ATen takes a negative dimension or index, which TH refused. A function with "
                "no match, such as lshift, which also took floats, is reported.",
      .handles =
          [](StringRef name) {
            auto operation = operationOf(name);
            return operation ? !isRuntimeOperation(operation->first, operation->second) &&
                                   !operation->second.starts_with("pointwiseApply") &&
                                   !isCounting(operation->second)
                             : isTensorWord(name) && !kindOf(name);
          },
      .propose = propose};
}

static const Registration Rules{callRule};

} // namespace thcm::tensor
