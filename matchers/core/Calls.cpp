#include "matchers/core/Calls.h"

#include "matchers/core/Declarations.h"

namespace thcm {

std::function<void(RuleContext &)> forEachCall(CallPorter port) {
  return [port = std::move(port)](RuleContext &context) {
    for (const Mention &name : context.mentions())
      if (std::optional<Call> call = callOf(name); call && !context.declarations().functionAt(name))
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
      if (!handles(call.callee) || call.origin == Origin::Library ||
          (call.origin == Origin::Tree && !context.tree().holdsThc()))
        continue;
      Finding finding{.file = key.file, .range = {key.offset, key.offset + 1}};
      context.report(finding.manual("the call that ends here reaches " + call.callee +
                                    " through a macro that hides its name; " + remedy));
      break;
    }
  }
}

} // namespace thcm
