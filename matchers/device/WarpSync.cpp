#include "matchers/device/Rules.h"

#include "matchers/core/Rename.h"

namespace thcm::device {
namespace {

/// Whether the call is for ROCm, or is the fallback in a group that already has the `_sync` form.
bool isForOtherCompilers(const Mention &name) {
  const SourceFile &file = *name.file;
  for (const auto &[test, holds] : file.conditionsAt(name.range().begin))
    if (holds && (StringRef(test).contains("HIP") || StringRef(test).contains("ROCM")))
      return true;
  auto groupOf = [&](int branch) {
    while (branch != None && file.branches[branch].previous != None)
      branch = file.branches[branch].previous;
    return branch;
  };
  int own = file.branchAt(name.range().begin);
  return llvm::any_of(llvm::enumerate(file.branches), [&](const auto &other) {
    auto index = static_cast<int>(other.index());
    return index != own && groupOf(index) == groupOf(own) &&
           file.slice(other.value().body).contains(name.name + "_sync");
  });
}

} // namespace

Rule warpSyncRule() {
  return withRenames(
      {.name = "device/warp-sync",
       .summary = "Gives warp shuffles and votes the _sync form that Volta and later need.",
       .why = "The old forms assumed that a warp runs in lock step, and no longer compile.",
       .before = "sum += __shfl_down(sum, offset);",
       .after = "sum += __shfl_down_sync(0xffffffff, sum, offset);",
       .limits = "The mask names all 32 lanes. Where only some lanes reach the call, narrow it. A "
                 "call for ROCm, or beside an #if branch that has the _sync form, is left alone."},
      [](const RuleContext &, const Mention &name, Finding &finding) {
        if (finding.isPorted())
          finding.review(finding.message + "; each lane that has not exited must reach this call");
        return !isForOtherCompilers(name);
      });
}

} // namespace thcm::device
