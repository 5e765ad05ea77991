#include "tool/plan/MissingSources.h"

#include "matchers/core/PipelineRules.h"
#include "tool/frontend/Built.h"
#include "tool/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace thcm {
namespace {

namespace path = llvm::sys::path;

/// A script may write the file, or Cython may.
bool mayTurnUp(const Tree &tree, const SourceFile &script, StringRef source) {
  const size_t folder = path::parent_path(script.path).size();
  const StringRef name = source.substr(folder).ltrim('/');
  return StringRef(script.text).count(name) != 1 ||
         llvm::any_of(tree.files(), [&](const SourceFile &file) {
           const bool isBeside = path::parent_path(file.path) == path::parent_path(source);
           return (isBeside && file.path.ends_with(".pyx")) ||
                  (&file != &script && !file.isCode() && StringRef(file.text).contains(name));
         });
}

} // namespace

bool isUnused(const Tree &tree, const Facts &facts, const build::Script &script) {
  if (!build::lacksAllSources(tree, script))
    return false;
  const llvm::StringMap<Built> built = builtSources(tree, facts);
  return llvm::any_of(tree.units(), [&](const Unit &unit) {
    const Built how = built.lookup(unit.main->path);
    return how.isByTorch || how.certainty == Built::InModule ||
           (how.certainty == Built::ByCommands && unit.usesTorch);
  });
}

std::vector<Finding> missingSources(const Tree &tree, const Facts &facts) {
  std::vector<Finding> findings;
  for (const build::Script &script : build::scriptsOf(tree, facts)) {
    if (build::lacksAllSources(tree, script)) {
      Finding finding{ParseErrorRule, script.path, script.targets[0].range};
      const StringRef lack = "the tree has none of this build's sources, ";
      findings.push_back(
          isUnused(tree, facts, script)
              ? finding.hazard(lack + "so it is taken to be unused")
              : finding.manual(lack +
                               "and no other extension; add them, or fetch their submodule"));
      continue;
    }
    // With none of its sources here, the script is meant to be run from another folder.
    const bool hasSources = llvm::any_of(script.targets, [&](const build::Target &target) {
      return !build::namedSources(tree, target).empty();
    });
    for (const build::Target &target : script.targets) {
      if (target.kind != build::Target::Kind::Extension || !hasSources)
        continue;
      for (const std::string &source : target.sources)
        if (!path::is_absolute(source) && !tree.find(source) &&
            !llvm::sys::fs::exists(joinPath(tree.root(), source)) &&
            !mayTurnUp(tree, tree.file(script.path), source))
          findings.push_back(Finding{ParseErrorRule, script.path, target.range}.manual(
              "this build names " + source +
              ", which is not there; add it or fetch its submodule, or take it off the list"));
    }
  }
  return findings;
}

} // namespace thcm
