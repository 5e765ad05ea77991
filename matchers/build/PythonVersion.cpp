#include "matchers/build/Script.h"
#include "matchers/core/Rule.h"
#include "matchers/python/Scripted.h"

#include "llvm/Support/Regex.h"

namespace thcm::build {
namespace {

void propose(RuleContext &context) {
  // The last group is the version, in a folder of setuptools' or in a module's ending.
  static const llvm::Regex Version("(lib|temp)\\.linux-x86_64-([23]\\.[0-9]+)|"
                                   "\\.cpython-(3[0-9]m?)-x86_64");
  static const llvm::Regex FileCommand("^[ \t@-]*(cp|mv|ln|cd|install) ");
  if (!python::usesPyTorch(context.tree()))
    return;
  for (const SourceFile &file : context.tree().files()) {
    if (file.language != Language::Shell || isOfCi(file))
      continue;
    const StringRef text = file.text;
    llvm::SmallVector<StringRef> parts;
    for (unsigned end = 0; Version.match(text.drop_front(end), &parts);) {
      const StringRef version = parts[2].empty() ? parts[3] : parts[2];
      const Range range = file.rangeOf(version);
      end = range.end;
      // Only outside quotes does the shell expand a pattern.
      const StringRef before = text.slice(file.lineAt(range.begin).begin, range.begin);
      if (!FileCommand.match(before) || before.find_first_of("\"'#") != StringRef::npos)
        continue;
      Finding finding{.file = file.path, .range = range};
      finding.replace(finding.range, "*");
      context.report(finding.review("the path now fits whichever Python builds the module"));
    }
  }
}

} // namespace

static Rule pythonVersionRule() {
  return {.name = "build/python-version",
          .phase = Phase::Build,
          .summary = "Takes an old Python's version out of the path of a built module.",
          .why = "setuptools names its folders and modules after the Python that runs it.",
          .before = "mv build/lib.linux-x86_64-3.6/*.so ..",
          .after = "mv build/lib.linux-x86_64-*/*.so ..",
          .limits = "Only an unquoted path in a command that copies, moves or enters is changed.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{pythonVersionRule};

} // namespace thcm::build
