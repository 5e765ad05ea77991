#include "matchers/aten/Rules.h"

#include "matchers/core/Match.h"

namespace thcm::aten {
namespace {

using namespace clang::ast_matchers;

/// At a variable that was made as bytes, where it is given as a mask.
struct ByteMask {
  static constexpr StringRef Kind = "aten/byte-mask";
  void fields(auto &) {}
};

void observe(const ParsedUnit &unit, Facts &facts) {
  auto byte = declRefExpr(to(namedDecl(hasAnyName("kByte", "kUInt8", "ScalarType::Byte"))));
  auto bytes = declRefExpr(to(varDecl(hasInitializer(hasDescendant(byte)))));
  auto masked = callExpr(callee(functionDecl(matchesName("^::at::(Tensor::)?masked_"))));
  forEachMatch<clang::CallExpr>(unit, masked, [&](const clang::CallExpr &call) {
    for (auto [parameter, arg] : llvm::zip(call.getDirectCallee()->parameters(), call.arguments()))
      if (parameter->getName() == "mask" &&
          !match(expr(ignoringParenImpCasts(bytes)), *arg, unit.ast()).empty())
        if (auto name = unit.spelled(arg->IgnoreParenImpCasts()->getEndLoc()))
          facts.add(*name, ByteMask{});
  });
}

void propose(RuleContext &context) {
  for (const Mention &name : context.mentions())
    context.dismiss(*name.file, name.range());
  for (const Location &place : context.facts().places<ByteMask>()) {
    const SourceFile &file = context.tree().file(place.file);
    Finding finding{.file = file.path, .range = file.tokens[file.tokenAt(place.offset)]};
    finding.insert(finding.range.end, ".to(at::kBool)");
    context.report(finding.exact("the mask is now given as bools"));
  }
}

} // namespace

Rule maskRule() {
  return {.name = "aten/byte-mask",
          .summary = "Gives masked_fill, masked_select and masked_scatter a mask of bools.",
          .why = "Masks were bytes before PyTorch 1.2. Such a call still compiles, and throws when "
                 "it runs. The variable keeps its dtype, which its other uses may depend on.",
          .before = "auto mask = at::zeros({n}, at::kByte);\n"
                    "x.masked_fill_(mask, 0);",
          .after = "auto mask = at::zeros({n}, at::kByte);\n"
                   "x.masked_fill_(mask.to(at::kBool), 0);",
          .limits = "The mask must be a variable whose initialiser names the dtype. One that comes "
                    "from Python or from another function is not seen.",
          .handles = [](StringRef name) { return name.starts_with("masked_"); },
          .observe = observe,
          .propose = propose};
}

} // namespace thcm::aten
