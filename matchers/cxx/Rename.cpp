#include "matchers/build/Script.h"
#include "matchers/cxx/Files.h"

#include "llvm/ADT/DenseSet.h"

namespace thcm::cxx {
namespace {

void propose(RuleContext &context) {
  const Tree &tree = context.tree();
  llvm::DenseSet<const SourceFile *> ported, held;
  for (const Finding &finding : context.findings())
    if (finding.isPorted())
      ported.insert(tree.find(finding.file));
    else if (finding.isHeld)
      held.insert(tree.find(finding.file));

  for (const Unit &unit : tree.units()) {
    const SourceFile &source = *unit.main;
    // A source that only a held function needs TH in stays C.
    bool changes = llvm::any_of(unit.files, [&](auto *file) { return ported.contains(file); });
    if (source.language != Language::C || !context.covers(source) ||
        (!changes && held.contains(&source)))
      continue;
    Finding finding{.file = source.path, .group = TreeWide};
    std::string target = source.path + "pp";
    // One that uses PyTorch is built as C++ already, unless nothing builds it.
    if (unit.usesTorch && (!tree.find(target) || build::isSpelledInScript(tree, source)))
      continue;
    if (tree.find(target)) {
      // One that no script names was left behind by a port by hand.
      const std::string why = "this file is C++ now, but " + target + " is taken; rename it";
      context.report(build::isSpelledInScript(tree, source)
                         ? finding.manual(why)
                         : finding.hazard(why + ", or delete it"));
      continue;
    }
    finding.moves.push_back({source.path, target});
    context.report(finding.exact("renamed to " + target + ", as ATen is C++"));
  }
}

} // namespace

llvm::SetVector<const SourceFile *> filesLeavingC(const RuleContext &context) {
  llvm::SetVector<const SourceFile *> files;
  for (const Finding &finding : context.findings())
    if (finding.change == Change::Language && finding.isPorted())
      files.insert_range(context.tree().unitFor(context.tree().file(finding.file)).files);
  return files;
}

bool isCompiledAsC(const Tree &tree, const SourceFile &file) {
  return llvm::all_of(tree.units(), [&](const Unit &unit) {
    return !unit.files.contains(&file) || unit.language() == Language::C;
  });
}

bool isOnlyForC(const SourceFile &file, unsigned offset) {
  Conditions conditions = file.conditionsAt(offset);
  auto test = conditions.find("defined __cplusplus");
  return test != conditions.end() && !test->second;
}

static Rule renameRule() {
  return {.name = "cxx/rename",
          .phase = Phase::Uses,
          .makes = Change::Language,
          .summary = "Renames the C sources of a ported module to .cpp.",
          .why = "ATen is C++, and PyTorch's builders give every source to the C++ compiler.",
          .before = "src/roi_pooling.c",
          .after = "src/roi_pooling.cpp",
          .limits = "A C file that shares no header with TH code, such as one that Cython wrote, "
                    "stays. So does one that is only included.",
          .propose = propose};
}

static const Registration Rules{renameRule};

} // namespace thcm::cxx
