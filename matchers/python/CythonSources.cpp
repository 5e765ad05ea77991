#include "matchers/python/Scripted.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace thcm::python {
namespace {

namespace path = llvm::sys::path;

/// Whether `source` leads nowhere, and a setup script lists the file of that name that is there.
bool isStale(const Tree &tree, StringRef source) {
  const StringRef name = path::filename(source), tail = source.ltrim("./");
  auto any = [&](auto test) { return llvm::any_of(tree.files(), test); };
  return !any([&](const SourceFile &file) { return file.path.ends_with(tail); }) &&
         any([&](const SourceFile &file) { return path::filename(file.path) == name; }) &&
         any([&](const SourceFile &file) {
           return file.language == Language::Python && StringRef(file.text).contains(name);
         });
}

void propose(RuleContext &context) {
  static const llvm::Regex Directive("^# *distutils: *sources *= *([^ \t\r,]+)[ \t\r]*$");
  for (const SourceFile &file : context.tree().files()) {
    if (file.language != Language::Cython || !usesPyTorch(context.tree()))
      continue;
    for (StringRef line : llvm::split(file.text, '\n')) {
      llvm::SmallVector<StringRef> parts;
      line.consume_front("\xEF\xBB\xBF");
      if (!Directive.match(line, &parts) || !isStale(context.tree(), parts[1]))
        continue;
      Finding finding{.file = file.path, .range = file.lineAt(file.rangeOf(line).begin)};
      finding.remove(finding.range);
      context.report(finding.exact("removed, as it names no file, and the setup script lists " +
                                   path::filename(parts[1])));
    }
  }
}

} // namespace

static Rule cythonSourcesRule() {
  return {.name = "python/cython-sources",
          .phase = Phase::Python,
          .summary = "Removes a Cython file's directive that names a source in the wrong folder.",
          .why = "The old Cython's build_ext did not read it, and today's does.",
          .before = "# distutils: sources = ../common/masks.c",
          .limits = "The setup script must list the source itself.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{cythonSourcesRule};

} // namespace thcm::python
