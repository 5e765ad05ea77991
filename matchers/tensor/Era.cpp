#include "matchers/api/Era.h"

#include "matchers/core/Rule.h"
#include "matchers/tensor/Names.h"

namespace thcm::tensor {
namespace {

void report(RuleContext &context) {
  std::vector<Name> names = namesIn(context);
  auto first = llvm::find_if(names, [](const Name &name) {
    return !name.operation.empty() && name.operation != "checkGPU";
  });
  if (first == names.end())
    return;
  api::Era era = api::eraOf(context);
  unsigned offset = first->range().begin;
  Finding finding{.file = first->file->path, .range = {offset, offset}};
  if (!era.evidence.empty())
    context.report(finding.exact("the tree is read as code of " + llvm::Twine(era.month / 100) +
                                 ", as " + era.evidence));
}

} // namespace

static Rule eraRule() {
  return {.name = "tensor/era",
          .phase = Phase::Declarations,
          .summary = "Says which year's TH the tree is taken to be written for, and why.",
          .why = "THC's functions took no state before 2015. Until 2018 a shape ended at its first "
                 "size of 0 or less, an empty tensor had no dimensions, and THC's cadd, cmul and "
                 "cdiv did not broadcast. --era YEAR overrides what is inferred.",
          .before = "int rank = THCudaTensor_nDimension(state, x);",
          .after = "int rank = aten_compat::dims(x); // from 2018, x.dim()",
          .limits = "A tree has one era. With no sign of it, 2017 is taken, or 2018 if the tree "
                    "includes ATen. Each call whose meaning the signs leave open is marked for "
                    "review.",
          .propose = report};
}

static const Registration Rules{eraRule};

} // namespace thcm::tensor
