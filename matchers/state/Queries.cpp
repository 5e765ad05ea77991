#include "matchers/api/Rename.h"
#include "matchers/core/Rule.h"

namespace thcm::state {
namespace {

/// ATen's stream is an object. It converts by itself where a cudaStream_t is plainly expected.
bool refineStream(const RuleContext &, const Mention &name, Finding &finding) {
  std::optional<Call> call = callOf(name);
  if (!call || !finding.isPorted())
    return true;
  const SourceFile &file = *call->file;
  StringRef before = file.spelling(call->first - 1), after = file.spelling(call->close + 1);
  bool isArgument =
      (before == "(" || before == ",") && (after == ")" || after == "," || after == ">>>");
  bool initialises =
      before == "=" && after == ";" && file.spelling(call->first - 3) == "cudaStream_t";
  if (!isArgument && !initialises)
    finding.insert(call->range().end, ".stream()");
  return true;
}

} // namespace

static Rule streamRule() {
  return withRenames({.name = "state/stream",
                      .makes = Change::Streams,
                      .summary = "Ports the queries for the current stream.",
                      .why = "The work stays on the same stream, of the same device.",
                      .before = "kernel<<<grid, block, 0, THCState_getCurrentStream(state)>>>(x);",
                      .after = "kernel<<<grid, block, 0, at::cuda::getCurrentCUDAStream()>>>(x);",
                      .limits = "THC's numbered streams and THCStream objects are reported."},
                     refineStream);
}

static Rule resourceRule() {
  return withRenames(
      {.name = "state/resource",
       .summary = "Ports the queries for library handles and device properties.",
       .why = "PyTorch keeps them without a state. Its handles are already bound to "
              "the current stream.",
       .before = "int sms = THCState_getCurrentDeviceProperties(state)->multiProcessorCount;",
       .after = "int sms = at::cuda::getCurrentDeviceProperties()->multiProcessorCount;"});
}

static const Registration Rules{streamRule, resourceRule};

} // namespace thcm::state
