// Autograd Functions from before `apply`. The reader works out the edits, as it has the syntax
// tree.
#include "matchers/core/Rule.h"
#include "matchers/python/Facts.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::python {
namespace {

Finding findingFor(const std::string &path, const FunctionPort &port) {
  Finding finding{.file = path, .range = port.range};
  if (!port.obstacle.empty())
    return finding.manual("calling an instance of " + port.name + " now raises, and " +
                          port.obstacle + "; make forward and backward static, and call " +
                          port.name + ".apply");
  for (const auto &[range, text] : port.edits)
    finding.replace(range, text);
  std::string done = port.name + " is now static, and its calls work as they are";
  return port.notes.empty() ? finding.exact(done)
                            : finding.review(done + "; " + llvm::join(port.notes, "; "));
}

void propose(RuleContext &context) {
  for (const Location &where : context.facts().places<FunctionPort>())
    if (context.covers(context.tree().file(where.file)))
      for (const FunctionPort &port : context.facts().at<FunctionPort>(where))
        context.report(findingFor(where.file, port));
}

} // namespace

bool mayDefineFunction(const SourceFile &python) {
  StringRef text = python.text;
  return text.contains("autograd") && text.contains("Function") && text.contains("forward");
}

static Rule staticFunctionRule() {
  return {.name = "python/static-function",
          .phase = Phase::Python,
          .summary = "Makes an autograd Function's forward and backward static.",
          .why = "PyTorch raises when an instance of a Function is called. The class gains a "
                 "method that leads such a call to `apply`, so no call site changes.",
          .before = "class Halve(Function):\n"
                    "    def forward(self, x):\n"
                    "        return x / 2",
          .after = "class Halve(Function):\n"
                   "    def __new__(cls):\n"
                   "        return cls.apply\n\n"
                   "    @staticmethod\n"
                   "    def forward(ctx, x):\n"
                   "        return x / 2",
          .limits = "A class with another base, a subclass, a property or its own __call__ is "
                    "reported. With no __init__ there is no instance, so what forward stores "
                    "cannot be read from outside.",
          .propose = propose};
}

static const Registration Rules{staticFunctionRule};

} // namespace thcm::python
