#include "matchers/core/Outline.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/Rewrite.h"
#include "matchers/tensor/Uses.h"

namespace thcm::tensor {
namespace {

/// With the star of `*out`, where it cannot be a product.
Range tensorEndingAt(const SourceFile &file, size_t last) {
  Range operand = operandEndingAt(file, last);
  size_t first = file.tokenAt(operand.begin);
  return file.is(first - 1, tok::star) ? file.span(first - 1, last) : operand;
}

void callOn(Finding &finding, const SourceFile &file, Range tensor, StringRef before,
            StringRef call) {
  bool isBare = takesMember(file, tensor);
  finding.wrap(tensor, before + (isBare ? "" : "("), (isBare ? "" : ")") + call);
}

Finding portComparison(const SourceFile &file, size_t sign, bool withNull) {
  Finding finding{.file = file.path, .range = file.tokens[sign], .group = TreeWide};
  Range left = tensorEndingAt(file, sign - 1), right = operandStartingAt(file, sign + 1);
  bool isEqual = file.is(sign, tok::equalequal);
  if (!withNull) {
    callOn(finding, file, left, isEqual ? "" : "!", ".is_same(");
    finding.remove({left.end, right.begin});
    finding.wrap(right, "", ")");
    return finding.exact("now Tensor::is_same");
  }
  bool nullFirst = isNull(file.slice(left));
  callOn(finding, file, nullFirst ? right : left, isEqual ? "!" : "", ".defined()");
  finding.remove(nullFirst ? Range{left.begin, right.begin} : Range{left.end, right.end});
  return finding.exact("now Tensor::defined");
}

Finding portNull(const SourceFile &file, size_t token) {
  Finding finding{.file = file.path, .range = file.tokens[token], .group = TreeWide};
  // `THCudaTensor *bias = NULL;` needs no value, where `*out = NULL;` does.
  bool initialises = file.is(token - 1, tok::equal) && file.is(token + 1, tok::semi) &&
                     file.is(token - 3, tok::star) && file.spelling(token - 4).starts_with("TH");
  if (initialises)
    finding.remove({file.tokens[token - 2].end, finding.range.end});
  else
    finding.replace(finding.range, "at::Tensor()");
  return finding.exact("now an undefined tensor");
}

Finding portTest(const SourceFile &file, size_t last) {
  Finding finding{.file = file.path, .range = file.tokens[last], .group = TreeWide};
  callOn(finding, file, tensorEndingAt(file, last), "", ".defined()");
  return finding.exact("now Tensor::defined");
}

void propose(RuleContext &context) {
  // A comparison takes its null pointer along, so the comparisons go first.
  for (PointerUse::Role role :
       {PointerUse::NullComparison, PointerUse::Comparison, PointerUse::Null, PointerUse::Test})
    for (const Location &where : context.facts().places<PointerUse>()) {
      const SourceFile &file = context.tree().file(where.file);
      size_t token = file.tokenAt(where.offset);
      // The last token of a tested call is replaced with the call, which stays a tensor.
      bool isGone =
          context.isEdited(where) && (role != PointerUse::Test || !file.is(token, tok::r_paren));
      if (!context.covers(file) || isGone ||
          llvm::none_of(context.facts().at<PointerUse>(where),
                        [&](PointerUse use) { return use.role == role; }))
        continue;
      if (role == PointerUse::Test)
        context.report(portTest(file, token));
      else if (role != PointerUse::Null)
        context.report(portComparison(file, token, role == PointerUse::NullComparison));
      else if (isNull(file.spelling(token)))
        context.report(portNull(file, token));
    }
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
