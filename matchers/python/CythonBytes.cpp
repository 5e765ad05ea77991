#include "matchers/python/Scripted.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace thcm::python {
namespace {

void propose(RuleContext &context) {
  static const llvm::Regex Assignment(
      "^[ \t]*(cdef +bytes +)?([A-Za-z_][A-Za-z0-9_]*) *= *(str\\(([^#]*)\\))[ \t\r]*(#.*)?$");
  for (const SourceFile &file : context.tree().files()) {
    if (file.language != Language::Cython || !usesPyTorch(context.tree()))
      continue;
    for (StringRef line : llvm::split(file.text, '\n')) {
      llvm::SmallVector<StringRef> parts;
      if (!Assignment.match(line, &parts) ||
          !llvm::Regex("cdef +bytes +" + parts[2].str() + "[^A-Za-z0-9_]").match(file.text))
        continue;
      Finding finding{.file = file.path, .range = file.rangeOf(parts[3])};
      if (parts[4].find_first_of("() ") != StringRef::npos) {
        if (!parts[4].contains("encode("))
          context.report(finding.manual("a str is no longer bytes; encode it, unless it is bytes"));
        continue;
      }
      finding.replace(
          finding.range,
          llvm::formatv("{0} if isinstance({0}, bytes) else str({0}).encode()", parts[4]));
      context.report(finding.review("a str is no longer bytes, so text is now encoded as UTF-8"));
    }
  }
}

} // namespace

static Rule cythonBytesRule() {
  return {.name = "python/cython-bytes",
          .phase = Phase::Python,
          .summary = "Encodes a str that Cython code keeps in a variable of bytes.",
          .why = "In Python 2 the two were one type. Cython 3.1 and later reject the assignment.",
          .before = "cdef bytes text = str(name)",
          .after = "cdef bytes text = name if isinstance(name, bytes) else str(name).encode()",
          .limits = "A value that is more than a name or an element is reported.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{cythonBytesRule};

} // namespace thcm::python
