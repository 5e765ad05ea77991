#include "matchers/core/Expression.h"
#include "matchers/tensor/Uses.h"

namespace thcm::tensor {
namespace {

Finding portComparison(const RuleContext &context, Finding finding, const PointerUse &use) {
  const SourceFile &file = context.tree().file(finding.file);
  std::string sign = file.slice(finding.range) == "==" ? "" : "!";
  Range whole{use.left.begin, use.right.end};
  if (use.role == PointerUse::Comparison) {
    rewrite(context, finding, whole, {use.left, use.right}, sign + "$0.is_same($1)");
    return finding.exact("now Tensor::is_same");
  }
  rewrite(context, finding, whole, use.role == PointerUse::NullFirst ? use.right : use.left,
          sign.empty() ? "!$0.defined()" : "$0.defined()");
  return finding.exact("now Tensor::defined");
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
    rewrite(context, finding, use.left, use.left, "$0.defined()");
    context.report(finding.exact("now Tensor::defined"));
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
