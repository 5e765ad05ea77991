#include "matchers/python/Unreadable.h"
#include "matchers/ffi/Facts.h"

namespace thcm::python {

void reportUnreadable(RuleContext &context, bool (*wanted)(const SourceFile &), StringRef what) {
  for (const Location &where : context.facts().places<Unreadable>()) {
    const SourceFile &file = context.tree().file(where.file);
    if (!context.covers(file) || !wanted(file))
      continue;
    auto [line, why] = context.facts().at<Unreadable>(where).front();
    Range at = file.lineAt(0);
    for (; line > 1 && at.end < file.text.size(); --line)
      at = file.lineAt(at.end);
    context.report(Finding{.file = file.path, .range = {at.begin, at.begin}}.manual(
        "this " + what + " was not read (" + why + "); mend that and run again"));
  }
}

static Rule unreadableRule() {
  return {.name = "python/unreadable",
          .phase = Phase::Python,
          .summary = "Reports a Python file that may need porting and does not parse.",
          .why = "Its autograd Functions and its use of torch.utils.ffi were not ported. The rest "
                 "of the tree still is.",
          .limits = "Python 2 syntax is not ported. Files are parsed by the Python on the PATH, "
                    "which must be 3.9 or later.",
          .propose = [](RuleContext &context) {
            auto wanted = [](const SourceFile &file) {
              return mayDefineFunction(file) || ffi::mayUseFfi(file);
            };
            reportUnreadable(context, wanted, "file");
          }};
}

static const Registration Rules{unreadableRule};

} // namespace thcm::python
