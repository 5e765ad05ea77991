// TH's loop macros, and the small utilities that came with its headers.
#include "matchers/api/Rename.h"
#include "matchers/core/Outline.h"
#include "matchers/core/Rule.h"

namespace thcm::tensor {
namespace {

bool hasBreak(const Call &call) {
  for (size_t i = call.open; i < call.close; ++i)
    if (call.file->spelling(i) == "break" && !call.file->spelling(i - 4).ends_with("hasFinished"))
      return true;
  return false;
}

bool refineApply(const RuleContext &, const Mention &name, Finding &finding) {
  finding.group = TreeWide;
  std::optional<Call> call = callOf(name);
  if (!call)
    return true;
  // From late 2017 on, the check of the shapes was an argument. Only this one is known.
  if (name.name == "TH_TENSOR_DIM_APPLY3" && call->args.size() > 8 &&
      call->arg(7) == "TH_TENSOR_DIM_APPLY3_SIZE_EQ_EXCEPT_DIM")
    finding.remove(call->argsWithSeparators(7, 8));
  if (!StringRef(name.name).contains("DIM") && hasBreak(*call))
    finding.review(finding.message + "; a `break` of its own now ends the whole loop, where it "
                                     "ended only a contiguous run");
  return true;
}

} // namespace

static Rule applyRule() {
  return withRenames(
      {.name = "tensor/apply",
       .summary = "Ports the TH_TENSOR_APPLY and TH_TENSOR_DIM_APPLY loops over host tensors.",
       .why = "The macros of aten_compat/tensor_apply.h walk an at::Tensor in the same order, and "
              "give the loop's body the same names.",
       .before = "TH_TENSOR_APPLY2(float, out, float, in, *out_data = 2 * *in_data;)",
       .after = "ATEN_COMPAT_APPLY2(float, out, float, in, *out_data = 2 * *in_data;)",
       .limits = "A body that steers TH's own counters, to work on whole runs, is reported."},
      refineApply);
}

static Rule utilityRule() {
  return withRenames(
      {.name = "tensor/utility",
       .summary = "Ports the small utilities of TH's headers: memory, minima, size texts, linkage.",
       .why = "They went with the headers. A function on tensors is C++ now, so TH_API, which "
              "gave it C's linkage, goes.",
       .before = "TH_API void f(void);\n...\nlong *counts = THAlloc(THMax(n, 1) * sizeof(long));",
       .after =
           "void f(void);\n...\nlong *counts = (long *)aten_compat::allocate(ATEN_COMPAT_MAX(n, 1) "
           "* sizeof(long));"});
}

static const Registration Rules{applyRule, utilityRule};

} // namespace thcm::tensor
