// A printf format in the message of one of PyTorch's checks, which concatenate.
#include "matchers/core/Rule.h"
#include "matchers/hazard/Grouping.h"
#include "matchers/hazard/Walk.h"

#include "clang/AST/Expr.h"
#include "llvm/Support/Regex.h"

namespace thcm::hazard {
namespace {

using namespace clang;

/// At the string.
struct UnexpandedFormat {
  static constexpr StringRef Kind = "unexpanded-format";
  std::string conversion;
  void fields(auto &visit) { visit(conversion); }
};

/// Every one of PyTorch's checks, errors and warnings builds its message with one of these.
bool concatenates(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  return callee && callee->getIdentifier() &&
         (callee->getName() == "torchCheckMsgImpl" ||
          (callee->getName() == "str" && callee->getQualifiedNameAsString() == "c10::str"));
}

/// "n%d" is arithmetic and "5%increase" is prose, but "%dx%d" is a size.
StringRef conversionIn(StringRef text, bool valuesFollow) {
  static const llvm::Regex Printf(
      "(^|[^%[:alnum:]])(%-?[0-9.]*(l|ll|z)?[diusfgp])($|x|[^[:alnum:]])");
  SmallVector<StringRef> parts;
  if (text.contains('%') && Printf.match(text, &parts))
    return parts[2];
  return valuesFollow && text.contains("{}") ? "{}" : "";
}

void observe(const ParsedUnit &unit, Facts &facts) {
  forEachHostFunction(unit, [&](const FunctionDecl &function) {
    forEachNode(function, [&](const Stmt &node) {
      const auto *call = dyn_cast<CallExpr>(&node);
      if (!call || !concatenates(*call))
        return;
      for (auto [index, arg] : llvm::enumerate(call->arguments())) {
        const auto *text = dyn_cast<StringLiteral>(arg->IgnoreParenImpCasts());
        if (!text || !text->isOrdinary())
          continue;
        StringRef conversion = conversionIn(text->getString(), index + 1 < call->getNumArgs());
        if (auto where = unit.spelled(text->getBeginLoc()); where && !conversion.empty())
          facts.add(*where, UnexpandedFormat{conversion.str()});
      }
    });
  });
}

void propose(RuleContext &context) {
  reportByFile(context, context.facts().places<UnexpandedFormat>(), [&](const Location &first) {
    return "PyTorch's checks concatenate, so this message prints " +
           context.facts().at<UnexpandedFormat>(first).front().conversion +
           " as it stands; split the string around its values";
  });
}

} // namespace

static Rule unexpandedFormatRule() {
  return {.name = "hazard/unexpanded-format",
          .phase = Phase::Hazards,
          .summary = "Reports a format in a check's message that will never be expanded.",
          .why = "TORCH_CHECK, AT_CHECK, AT_ERROR and their kin concatenate their arguments. The "
                 "user sees the format, and then the values run together.",
          .before = "TORCH_CHECK(h == w, \"got %dx%d\", h, w);",
          .after = "TORCH_CHECK(h == w, \"got \", h, \"x\", w);",
          .limits = "Only code that some configuration compiles is looked at.",
          .observe = observe,
          .propose = propose};
}

static const Registration Rules{unexpandedFormatRule};

} // namespace thcm::hazard
