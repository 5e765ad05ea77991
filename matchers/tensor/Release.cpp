#include "matchers/core/Outline.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/Names.h"
#include "matchers/tensor/Rewrite.h"

namespace thcm::tensor {
namespace {

bool startsStatement(const SourceFile &file, size_t token) {
  std::optional<size_t> before = previous(file, token);
  return before && llvm::is_contained({";", "{", "}"}, file.spelling(*before));
}

/// The `if` that guards the tokens [first, last] and nothing else, when it can go with them.
std::optional<size_t> guardOf(const SourceFile &file, size_t first, size_t last) {
  if (!file.is(first - 1, tok::r_paren) || file.spelling(last + 1) == "else")
    return std::nullopt;
  size_t open = opening(file, first - 1);
  bool canGo = file.spelling(open - 1) == "if" && startsStatement(file, open - 1) &&
               isRepeatable(file, file.span(open, first - 1));
  return canGo ? std::optional(open - 1) : std::nullopt;
}

/// Removes the tokens [first, last], and keeps the comments among them.
void removeTokens(Finding &finding, const SourceFile &file, size_t first, size_t last) {
  for (size_t i = first; i <= last; ++i) {
    if (i < last && !file.slice({file.tokens[i].end, file.tokens[i + 1].begin}).contains('/'))
      continue;
    Range code = file.span(std::exchange(first, i + 1), i);
    finding.remove(macroAround(file, i) ? code : withOwnLines(file, code));
  }
}

void removeStatement(Finding &finding, const Call &call) {
  const SourceFile &file = *call.file;
  size_t first = call.first, last = call.close + 1;
  if (!file.is(last, tok::semi))
    return finding.replace(call.range(), "(void)0");
  bool isAlone = file.is(first - 1, tok::l_brace) && file.is(last + 1, tok::r_brace);
  if (std::optional<size_t> guard = guardOf(file, first - isAlone, last + isAlone))
    removeTokens(finding, file, *guard, last + isAlone);
  else if (call.isBlockStatement())
    removeTokens(finding, file, first, last);
  else
    finding.replace(file.span(first, last), "{}");
}

enum class Holder {
  /// A variable of the function, or a macro's argument.
  Local,
  /// A parameter that the function neither retains nor gives another tensor.
  Lent,
  Lasting,
};

Holder holderOf(OutlineCursor &outline, const SourceFile &file, Range tensor) {
  StringRef name = file.slice(tensor);
  if (file.tokenAt(tensor.begin) + 1 != file.tokenAt(tensor.end))
    return Holder::Lasting;
  if (macroAround(file, file.tokenAt(tensor.begin)))
    return Holder::Local;
  const Declared *function = outline.atOrAfter(file, file.tokenAt(tensor.begin));
  if (!function || !function->body)
    return Holder::Lasting;
  // A global is not declared in the function, and a static variable outlives it.
  Holder holder = Holder::Lasting;
  for (size_t i = function->first; i < function->last; ++i) {
    bool isName = file.spelling(i) == name;
    if (holder == Holder::Lent &&
        (isName ? file.is(i + 1, tok::equal) : file.spelling(i).ends_with("retain")))
      return Holder::Local;
    if (holder == Holder::Lasting && isName && file.is(i - 1, tok::star) &&
        file.spelling(i - 3) != "static")
      holder = i < *function->body ? Holder::Lent : Holder::Local;
  }
  return holder;
}

void propose(RuleContext &context) {
  OutlineCursor outline;
  for (const Name &name : namesIn(context)) {
    std::optional<Call> call = isCounting(name.operation) ? callOf(name) : std::nullopt;
    if (!call || call->args.empty() || functionDeclaredAt(name))
      continue;
    const SourceFile &file = *name.file;
    Finding finding = name.linkedFinding();
    Range tensor = call->args.back();
    Holder holder = holderOf(outline, file, tensor);
    if (!isRepeatable(file, tensor)) {
      rewrite(finding, *call, tensor, "(void)($0)");
      finding.exact("removed; the tensor goes with its last holder");
    } else if (name.operation == "retain" || holder != Holder::Lasting) {
      removeStatement(finding, *call);
      if (holder == Holder::Lent)
        finding.review("removed; this freed the caller's tensor, which the caller now keeps");
      else
        finding.exact("removed; the tensor goes with its last holder");
    } else {
      rewrite(finding, *call, tensor, "$0.reset()");
      finding.exact("now Tensor::reset, as this holder outlives the call");
    }
    context.report(std::move(finding));
  }
}

} // namespace

static Rule releaseRule() {
  return {.name = "tensor/release",
          .phase = Phase::Statements,
          .summary = "Removes the calls of retain and free.",
          .why = "An at::Tensor counts its holders by itself, also when an error ends the call. A "
                 "field, a global or an array's element is reset, so that its memory still goes.",
          .before = "THCudaTensor_free(state, column);\nTHCudaTensor_free(state, cache->ones);",
          .after = "cache->ones.reset();",
          .limits = "A local tensor now lives to the end of its block, which may raise the peak of "
                    "memory.",
          .handles =
              [](StringRef name) {
                auto operation = operationOf(name);
                return operation && isCounting(operation->second);
              },
          .propose = propose};
}

static const Registration Rules{releaseRule};

} // namespace thcm::tensor
