#include "matchers/api/Porter.h"
#include "matchers/core/Rule.h"
#include "matchers/generic/Files.h"

namespace thcm::generic {
namespace {

/// A row of the routine that each branch calls for the dtype that takes it, if there is one.
const api::Row *commonRoutine(const Group &group, ArrayRef<size_t> callees) {
  const api::Row *common = nullptr;
  for (auto [branch, callee] : llvm::zip(group.branches, callees)) {
    std::vector<const api::Row *> rows = api::rowsFor({group.file->spelling(callee).str()});
    if (rows.size() != 1 || !rows.front()->takesState || rows.front()->replacesCall())
      return nullptr;
    bool isForItsDtype = llvm::any_of(rows.front()->dtypes, [&](const Dtype *dtype) {
      return isTaken(*group.file, branch, *dtype).value_or(false);
    });
    if (!isForItsDtype || (common && rows.front()->to()->code != common->to()->code))
      return nullptr;
    common = rows.front();
  }
  return common;
}

void port(RuleContext &context, const Group &group) {
  const SourceFile &file = *group.file;
  std::vector<size_t> callees = splitCallees(group);
  const api::Row *row = commonRoutine(group, callees);
  if (!row)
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
  const api::Use use{.element = "real"};
  finding.replace(file.tokens[callee], api::codeFor(*row, use));
  finding.remove(withOwnLines(file, file.span(state, state + 1)));
  api::Porter(context).conclude(finding, use, {row});
  context.report(std::move(finding));
}

void propose(RuleContext &context) {
  for (const SourceFile &file : context.tree().files())
    if (context.covers(file) && context.makes(Change::CudaBlas, file))
      for (const Group &group : groupsOf(file))
        if (group.testsDtype())
          port(context, group);
}

} // namespace

static Rule blasRule() {
  return {.name = "generic/blas",
          .phase = Phase::Declarations,
          .summary = "Ports a BLAS call whose name an #if chooses by dtype to one call on real.",
          .why = "The branches cut the call in two, so they cannot become an if constexpr.",
          .before = "#ifdef THC_REAL_IS_FLOAT\n"
                    "THCudaBlas_Sgemm(\n"
                    "#elif defined(THC_REAL_IS_DOUBLE)\n"
                    "THCudaBlas_Dgemm(\n"
                    "#endif\n"
                    "    state, 'n', 't', m, n, k, 1, a, m, b, n, 0, c, m);",
          .after = "aten_compat::cuda::gemm<real>(\n"
                   "    'n', 't', m, n, k, 1, a, m, b, n, 0, c, m);",
          .propose = propose};
}

static const Registration Rules{blasRule};

} // namespace thcm::generic
