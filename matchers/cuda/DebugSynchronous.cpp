#include "matchers/core/Expression.h"
#include "matchers/core/Rule.h"

namespace thcm::cuda {
namespace {

bool isStream(const RuleContext &context, const SourceFile &file, Range argument) {
  const Operand operand = operandAt(context, file, argument);
  return operand.isNull || StringRef(operand.type).contains_insensitive("stream") ||
         file.slice(argument).contains_insensitive("stream");
}

void propose(RuleContext &context) {
  for (const Mention &name : context.mentions()) {
    const SourceFile &file = *name.file;
    context.dismiss(file, name.range());
    const size_t function = name.first + 2;
    if (file.spelling(name.first - 2) != "cub" || !file.is(function, tok::raw_identifier))
      continue;
    const std::optional<Call> call = callOf(mentionAt(file, function));
    // The storage, its size, some data and a stream come before it.
    constexpr size_t FewestArguments = 6;
    if (!call || call->args.size() < FewestArguments)
      continue;
    const size_t last = call->args.size() - 1;
    const StringRef flag = call->arg(last);
    if ((flag != "false" && flag != "true" && !flag.contains_insensitive("debug")) ||
        !isStream(context, file, call->args[last - 1]))
      continue;
    Finding finding{.file = file.path, .range = call->args[last], .isNeededToRun = true};
    finding.remove(call->argsWithSeparators(last, last + 1));
    context.report(flag == "false"
                       ? finding.exact("removed, as CUB takes no debug_synchronous any more")
                       : finding.review("removed; CUB now waits after each launch only under "
                                        "-DCUB_DEBUG_SYNC"));
  }
}

bool isDeviceWide(StringRef name) {
  return name.consume_front("Device") &&
         llvm::is_contained({"AdjacentDifference", "Histogram", "MergeSort", "Partition",
                             "RadixSort", "Reduce", "RunLengthEncode", "Scan", "SegmentedRadixSort",
                             "SegmentedReduce", "SegmentedSort", "Select"},
                            name);
}

} // namespace

static Rule debugSynchronousRule() {
  return {.name = "cuda/debug-synchronous",
          .summary = "Removes the last argument of CUB's device-wide algorithms.",
          .why = "The CUB of CUDA 13 no longer takes `debug_synchronous`.",
          .before = "cub::DeviceReduce::Sum(storage, bytes, in, out, count, stream, false);",
          .after = "cub::DeviceReduce::Sum(storage, bytes, in, out, count, stream);",
          .limits = "It must be true, false, or have 'debug' in its name.",
          .handles = isDeviceWide,
          .propose = propose};
}

static const Registration Rules{debugSynchronousRule};

} // namespace thcm::cuda
