// `f(variable.data)`, from when C could not be given a Variable.
#include "matchers/core/Rule.h"
#include "matchers/ffi/Exports.h"
#include "matchers/ffi/Module.h"

#include "llvm/ADT/StringSet.h"

namespace thcm::python {
namespace {

void propose(RuleContext &context) {
  llvm::StringSet<> bound;
  for (const ffi::Module &module : ffi::portableModules(context))
    for (const SourceFile *header : module.headers)
      bound.insert_range(ffi::exportsOf(*header, context.declarations()).functions);

  for (const Location &where : context.facts().places<DataArguments>())
    for (const DataArguments &call : context.facts().at<DataArguments>(where)) {
      if (!bound.contains(call.callee))
        continue;
      Finding finding{.file = where.file, .range = call.suffixes.front()};
      for (Range suffix : call.suffixes)
        finding.remove(suffix);
      context.report(
          finding.exact(call.callee + " gets the tensor itself, so that it can still resize it"));
    }
}

} // namespace

static Rule dataArgumentRule() {
  return {.name = "python/data-argument",
          .phase = Phase::Python,
          .summary = "Passes a tensor itself to a former ffi function, and not its `.data`.",
          .why = "`.data` was the tensor inside a Variable. It is now a new alias, so a function "
                 "that resizes it leaves the caller's tensor empty.",
          .before = "def gradient(x):\n"
                    "    grad = Variable(x.new())\n"
                    "    lib.backward(x, grad.data)",
          .after = "def gradient(x):\n"
                   "    grad = Variable(x.new())\n"
                   "    lib.backward(x, grad)",
          .limits = "Only a local that is evidently a tensor is changed, since `.data` means "
                    "other things on other objects.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{dataArgumentRule};

} // namespace thcm::python
