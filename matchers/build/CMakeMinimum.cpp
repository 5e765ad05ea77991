#include "matchers/build/Script.h"
#include "matchers/core/Rule.h"

#include "llvm/Support/Regex.h"
#include "llvm/Support/VersionTuple.h"

namespace thcm::build {
namespace {

void propose(RuleContext &context) {
  static const llvm::Regex Minimum(
      "^[ \t]*cmake_(minimum_required|policy)[ \t]*\\([ \t]*VERSION[ \t]+([0-9.]+)",
      llvm::Regex::Newline | llvm::Regex::IgnoreCase);
  const Tree &tree = context.tree();
  for (const Script &script : scriptsOf(context)) {
    const SourceFile &file = tree.file(script.path);
    const StringRef folder = folderOf(tree, script);
    if (file.language != Language::CMake || !context.covers(file) ||
        llvm::none_of(context.findings(), [&](const Finding &finding) {
          return finding.isPorted() && isUnder(finding.file, folder) &&
                 tree.file(finding.file).isCode();
        }))
      continue;
    llvm::SmallVector<StringRef> parts;
    for (StringRef rest = StringRef(file.text).substr(file.lineAt(0).begin);
         Minimum.match(rest, &parts); rest = rest.substr(parts[0].end() - rest.begin())) {
      // A range, such as 2.8...3.10, is no version.
      llvm::VersionTuple version;
      if (version.tryParse(parts[2]) || version >= llvm::VersionTuple(3, 5))
        continue;
      Finding finding{.file = file.path, .range = file.rangeOf(parts[2])};
      finding.replace(finding.range, "3.5");
      context.report(finding.review("now 3.5, the oldest version that CMake 4 accepts; the "
                                    "policies up to that one are on"));
    }
  }
}

} // namespace

static Rule cmakeMinimumRule() {
  return {.name = "build/cmake-minimum",
          .phase = Phase::Build,
          .summary = "Raises a minimum version of CMake that CMake 4 refuses.",
          .why = "CMake 4 no longer behaves as any version before 3.5, and stops if asked to.",
          .before = "cmake_minimum_required(VERSION 2.8)",
          .after = "cmake_minimum_required(VERSION 3.5)",
          .limits = "Only a project whose sources are ported is edited.",
          .propose = propose};
}

static const Registration Rules{cmakeMinimumRule};

} // namespace thcm::build
