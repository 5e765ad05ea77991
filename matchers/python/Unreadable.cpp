#include "matchers/python/Unreadable.h"
#include "matchers/ffi/Facts.h"

namespace thcm::python {

static Finding atError(const RuleContext &context, const SourceFile &file) {
  unsigned line = context.facts().at<Unreadable>({file.path, 0}).front().line;
  Range at = file.lineAt(0);
  for (; line > 1 && at.end < file.text.size(); --line)
    at = file.lineAt(at.end);
  return {.file = file.path, .range = {at.begin, at.begin}};
}

void reportUnreadable(RuleContext &context, bool (*wanted)(const SourceFile &), StringRef what) {
  for (const Location &where : context.facts().places<Unreadable>()) {
    const SourceFile &file = context.tree().file(where.file);
    if (!context.covers(file) || !wanted(file))
      continue;
    context.report(atError(context, file)
                       .manual("this " + what + " was not read (" +
                               context.facts().at<Unreadable>(where).front().why +
                               "); mend that and run again"));
  }
}

/// Whether it may hold what makes a layer fail: ffi, or a Function.
static bool isVital(const SourceFile &python) {
  StringRef text = python.text;
  return ffi::mayUseFfi(python) ||
         (text.contains("autograd") && text.contains("Function") && text.contains("forward"));
}

static void propose(RuleContext &context) {
  reportUnreadable(context, isVital, "file");
  for (const Location &where : context.facts().places<Unreadable>())
    if (const SourceFile &file = context.tree().file(where.file);
        !isVital(file) && !build::mayBuild(file))
      context.report(atError(context, file)
                         .hazard("this file was not read (" +
                                 context.facts().at<Unreadable>(where).front().why + ")"));
}

static Rule unreadableRule() {
  return {.name = "python/unreadable",
          .phase = Phase::Python,
          .summary = "Reports a Python file that does not parse.",
          .why = "Nothing in it was ported. That needs a person if it may hold an autograd "
                 "Function or a use of torch.utils.ffi, and is a hazard otherwise.",
          .limits = "Files are parsed by the Python on the PATH, which must be 3.9 or later.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{unreadableRule};

} // namespace thcm::python
