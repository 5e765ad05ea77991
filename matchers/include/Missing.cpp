#include "matchers/core/Rule.h"
#include "matchers/include/Lack.h"

namespace thcm::include {
namespace {

void propose(RuleContext &context) {
  for (const Location &place : context.facts().places<Lack>()) {
    const SourceFile &file = context.tree().file(place.file);
    if (!context.covers(file))
      continue;
    for (const Lack &lack : context.facts().at<Lack>(place)) {
      Finding finding{.file = file.path, .range = {place.offset, place.offset}};
      finding.need(lack.header);
      finding.isNeededToRun = true;
      context.report(finding.exact("now includes <" + lack.header + ">, for " + lack.name));
    }
  }
}

} // namespace

static Rule missingRule() {
  return {.name = "include/missing",
          .phase = Phase::Includes,
          .summary = "Includes the headers that used to arrive through another one.",
          .why = "The headers of PyTorch, Thrust and the C++ library include fewer others than "
                 "they did.",
          .before = "#include <ATen/ATen.h>\n...\nauto stream = at::cuda::getCurrentCUDAStream();",
          .after = "#include <ATen/ATen.h>\n#include <c10/cuda/CUDAStream.h>",
          .limits = "It knows all that <torch/extension.h> and <ATen/cuda/CUDAContext.h> declare, "
                    "and the names below. Only code that the build compiles gets an include.",
          .propose = propose};
}

static const Registration Rules{missingRule};

} // namespace thcm::include
