#include "matchers/api/Rename.h"
#include "matchers/core/Declarations.h"
#include "matchers/core/Rule.h"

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

/// Whether a file that is compiled with this one has a function or a macro of the same name.
bool isTheTreesOwn(const RuleContext &context, const Mention &name) {
  auto companions = context.tree().companions(*name.file);
  return llvm::any_of(context.mentions(), [&](const Mention &other) {
    return other.name == name.name && companions.contains(other.file) &&
           (other.file->spelling(other.first - 1) == "define" ||
            context.declarations().functionAt(other));
  });
}

bool refine(const RuleContext &context, const Mention &name, Finding &finding) {
  if (isTheTreesOwn(context, name))
    finding.hazard("the tree defines a " + name.name +
                   " of its own, so this is left as it is; CUDA's is gone from Volta on");
  else if (isForOtherCompilers(name))
    finding.hazard(name.name + " is for ROCm or an older CUDA here, and is left as it is; it does "
                               "not compile for Volta and later");
  return true;
}

} // namespace

static Rule warpSyncRule() {
  return withRenames(
      {.name = "device/warp-sync",
       .summary = "Gives warp shuffles and votes the _sync form that Volta and later need.",
       .why = "The old forms assumed that a warp runs in lock step, and no longer compile.",
       .before = "sum += __shfl_down(sum, offset);",
       .after = "sum += __shfl_down_sync(0xffffffff, sum, offset);",
       .limits = "The mask names all 32 lanes. Where only some lanes reach the call, narrow it. A "
                 "call for ROCm, or beside an #if branch that has the _sync form, is reported and "
                 "left alone, as is a function that the tree defines.",
       .takesOwnNames = true},
      refine);
}

static const Registration Rules{warpSyncRule};

} // namespace thcm::device
