#include "matchers/core/Rule.h"

#include "llvm/ADT/StringMap.h"

namespace thcm::aten {
namespace {

const llvm::StringMap<StringRef> Queries = {
    {"getCurrentCUDAStream", "getCurrentCUDAStream"},
    {"getCurrentCUDAStreamOnDevice", "getCurrentCUDAStream"},
    {"getCurrentDeviceProperties", "getCurrentDeviceProperties"},
    {"getDeviceProperties", "getDeviceProperties"}};

void propose(RuleContext &context) {
  for (const Mention &name : context.mentions()) {
    const SourceFile &file = *name.file;
    context.dismiss(file, name.range());
    // `globalContext().query` is five tokens.
    size_t query = name.first + 4;
    if (!file.is(query - 1, tok::period) || !Queries.contains(file.spelling(query)))
      continue;
    std::string now = ("at::cuda::" + Queries.lookup(file.spelling(query))).str();
    Finding finding{.file = file.path,
                    .range = file.span(qualifierStart(file, name.first), query),
                    .isNeededToRun = true};
    finding.replace(finding.range, now);
    finding.need("ATen/cuda/CUDAContext.h");
    context.report(finding.exact("now " + now));
  }
}

} // namespace

static Rule contextRule() {
  return {.name = "aten/context",
          .summary = "Ports PyTorch 0.4's queries for the stream and the device's properties.",
          .why = "They moved from the global context to at::cuda.",
          .before = "cudaStream_t stream = at::globalContext().getCurrentCUDAStream();",
          .after = "cudaStream_t stream = at::cuda::getCurrentCUDAStream();",
          .handles = [](StringRef name) { return name == "globalContext"; },
          .propose = propose};
}

static const Registration Rules{contextRule};

} // namespace thcm::aten
