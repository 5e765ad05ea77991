#include "matchers/core/Calls.h"

#include "matchers/core/Legacy.h"
#include "matchers/core/Match.h"

namespace thcm {

using namespace clang::ast_matchers;

void observeCalls(const ParsedUnit &unit, Facts &facts) {
  auto legacy = functionDecl(named(isLegacyName));
  forEachMatch<clang::CallExpr>(unit, callExpr(callee(legacy)), [&](const clang::CallExpr &call) {
    std::optional<Location> key = unit.spelled(call.getRParenLoc());
    if (!key || call.isInstantiationDependent())
      return;
    CallFact fact{.callee = call.getDirectCallee()->getName().str(),
                  .isCuda = unit.ast().getLangOpts().CUDA != 0};
    for (const clang::Expr *arg : call.arguments())
      if (!arg->isDefaultArgument())
        fact.argTypes.push_back(arg->IgnoreParenImpCasts()
                                    ->getType()
                                    .getCanonicalType()
                                    .getUnqualifiedType()
                                    .getAsString(unit.ast().getPrintingPolicy()));
    facts.add(*key, std::move(fact));
  });
}

std::function<void(RuleContext &)> forEachCall(CallPorter port) {
  return [port = std::move(port)](RuleContext &context) {
    for (const Mention &name : context.mentions())
      if (std::optional<Call> call = callOf(name); call && !functionDeclaredAt(name))
        context.report(port(context, name, *call));
  };
}

std::function<bool(StringRef)> anyOf(std::vector<StringRef> names) {
  return [names = std::move(names)](StringRef name) { return llvm::is_contained(names, name); };
}

void reportHiddenCalls(RuleContext &context, llvm::function_ref<bool(StringRef)> handles,
                       const std::set<Location> &accounted, StringRef remedy) {
  for (const Location &key : context.facts().places<CallFact>()) {
    const SourceFile &file = context.tree().file(key.file);
    if (accounted.contains(key) || !context.covers(file) || context.isEdited(key))
      continue;
    for (const CallFact &call : context.facts().at<CallFact>(key)) {
      if (!handles(call.callee))
        continue;
      Finding finding{.file = key.file, .range = {key.offset, key.offset + 1}};
      context.report(finding.manual("the call that ends here reaches " + call.callee +
                                    " through a macro that hides its name; " + remedy));
      break;
    }
  }
}

} // namespace thcm
