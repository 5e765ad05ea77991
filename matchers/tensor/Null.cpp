#include "matchers/api/Porter.h"
#include "matchers/tensor/Uses.h"

namespace thcm::tensor {
namespace {

Finding byRow(const RuleContext &context, Finding finding, api::Use use) {
  use.file = &context.tree().file(finding.file);
  api::Porter(context).port(finding, use);
  return finding;
}

Finding portComparison(const RuleContext &context, const Finding &finding, const PointerUse &use) {
  bool isEquality = context.tree().file(finding.file).slice(finding.range) == "==";
  Range whole{use.left.begin, use.right.end};
  if (use.role == PointerUse::NullFirst || use.role == PointerUse::NullSecond)
    return byRow(context, finding,
                 {.symbol = "tensor-test",
                  .whole = whole,
                  .args = std::vector{use.role == PointerUse::NullFirst ? use.right : use.left},
                  .isNegated = isEquality});
  return byRow(
      context, finding,
      {.symbol = use.role == PointerUse::Comparison ? "tensor-comparison" : "storage-comparison",
       .whole = whole,
       .args = std::vector{use.left, use.right},
       .isNegated = !isEquality});
}

Finding portNull(const SourceFile &file, Finding finding, const PointerUse &use) {
  size_t first = file.tokenAt(use.left.begin);
  if (use.role == PointerUse::NullInitializer && file.is(first - 1, tok::equal))
    finding.remove({file.tokens[first - 2].end, use.left.end});
  else
    finding.replace(use.left, "at::Tensor()");
  return finding.exact("now an undefined tensor");
}

void port(RuleContext &context, const SourceFile &file, unsigned offset, const PointerUse &use) {
  Finding finding{.file = file.path, .range = file.tokens[file.tokenAt(offset)], .group = TreeWide};
  if (use.role != PointerUse::Test) {
    if (!context.isEdited(finding.where()))
      context.report(use.right.empty() ? portNull(file, finding, use)
                                       : portComparison(context, finding, use));
  } else if (!context.isRemoved(file, use.left)) {
    context.report(
        byRow(context, finding,
              {.symbol = "tensor-test", .whole = use.left, .args = std::vector{use.left}}));
  }
}

void propose(RuleContext &context) {
  // A comparison takes its null pointer along, so the comparisons go first.
  for (bool isComparison : {true, false})
    for (const Location &where : context.facts().places<PointerUse>())
      for (const PointerUse &use : context.facts().at<PointerUse>(where))
        if (const SourceFile &file = context.tree().file(where.file);
            context.covers(file) && use.role != PointerUse::Mistyped &&
            use.right.empty() != isComparison)
          port(context, file, where.offset, use);
}

} // namespace

static Rule nullRule() {
  return {.name = "tensor/null",
          .phase = Phase::Uses,
          .summary = "Ports null tensors, and the tests and comparisons of tensor pointers.",
          .why = "An undefined tensor stands for NULL, as Python's None does. `==` on two tensors "
                 "would compare their elements.",
          .before = "if (bias && bias != output) apply(output, bias, NULL);",
          .after =
              "if (bias.defined() && !bias.is_same(output)) apply(output, bias, at::Tensor());",
          .limits = "These come from the compiler, so code that no configuration compiles keeps "
                    "them.",
          .observe = observeTensors,
          .propose = propose};
}

static const Registration Rules{nullRule};

} // namespace thcm::tensor
