#include "matchers/core/Rename.h"
#include "matchers/core/Rule.h"
#include "matchers/generic/Files.h"

namespace thcm::generic {
namespace {

/// "aten_compat::cuda::gemm", if each branch calls that routine for the dtype that takes it.
StringRef commonRoutine(const Group &group, ArrayRef<size_t> callees, ArrayRef<Rename> rows) {
  StringRef common;
  for (auto [branch, callee] : llvm::zip(group.branches, callees)) {
    const Rename *row = llvm::find_if(
        rows, [&](const Rename &one) { return one.from == group.file->spelling(callee); });
    if (row == rows.end())
      return "";
    auto [routine, type] = row->to.drop_back().split('<');
    bool isForItsDtype = llvm::any_of(allDtypes(), [&](const Dtype &dtype) {
      return dtype.type == type && isTaken(*group.file, branch, dtype).value_or(false);
    });
    if (!isForItsDtype || (!common.empty() && routine != common))
      return "";
    common = routine;
  }
  return common;
}

void port(RuleContext &context, const Group &group, ArrayRef<Rename> rows) {
  const SourceFile &file = *group.file;
  std::vector<size_t> callees = splitCallees(group);
  StringRef routine = commonRoutine(group, callees, rows);
  if (routine.empty())
    return;
  size_t callee = callees.front(), state = callee + 2;
  bool isStateAfter = file.tokens[state].directive != None;
  if (isStateAfter)
    state = group.endif().last + 1;
  if (!file.is(state + 1, tok::comma))
    return;

  Finding finding{.file = file.path, .range = file.tokens[callee]};
  for (Range lines : group.linesAround(group.branches.front()))
    finding.remove(lines);
  finding.replace(file.tokens[callee], routine + "<real>");
  finding.remove(withOwnLines(file, file.span(state, state + 1)));
  finding.need(rows.front().header);
  finding.libraries.emplace_back("cublas");
  context.report(finding.exact("now " + routine + "<real>"));
}

void propose(RuleContext &context) {
  std::vector<Rename> rows = renamesOf("blas/cuda");
  for (const SourceFile &file : context.tree().files())
    if (context.covers(file) && context.makes(Change::CudaBlas, file))
      for (const Group &group : groupsOf(file))
        if (group.testsDtype())
          port(context, group, rows);
}

} // namespace

static Rule blasRule() {
  return {.name = "generic/blas",
          .phase = Phase::Declarations,
          .summary = "Ports a BLAS call whose name an #if chooses by dtype to one call on real.",
          .why = "The branches cut the call in two, so they cannot become an if constexpr.",
          .before = "#ifdef THC_REAL_IS_FLOAT\nTHCudaBlas_Sgemm(\n"
                    "#elif defined(THC_REAL_IS_DOUBLE)\nTHCudaBlas_Dgemm(\n"
                    "#endif\n    state, 'n', 't', m, n, k, ...);",
          .after = "aten_compat::cuda::gemm<real>(\n    'n', 't', m, n, k, ...);",
          .propose = propose};
}

static const Registration Rules{blasRule};

} // namespace thcm::generic
