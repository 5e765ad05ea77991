#include "matchers/core/Calls.h"
#include "matchers/core/Rule.h"

namespace thcm::memory {
namespace {

void propose(RuleContext &context) {
  for (const Mention &name : context.mentions()) {
    const SourceFile &file = *name.file;
    Finding finding = name.finding();
    finding.replace(name.range(), "at::cuda::ThrustAllocator");
    finding.need("ATen/cuda/ThrustAllocator.h");
    // A variable loses its parentheses too, or it would declare a function.
    size_t open = name.last + 1 + file.is(name.last + 1, tok::raw_identifier);
    if (file.is(open, tok::l_paren) || file.is(open, tok::l_brace))
      if (std::optional<size_t> close = closing(file, open))
        finding.replace(file.span(open, *close), open == name.last + 1 ? "()" : "");
    context.report(finding.exact("now at::cuda::ThrustAllocator"));
  }
}

} // namespace

static Rule thrustRule() {
  return {.name = "memory/thrust",
          .summary = "Ports THCThrustAllocator to at::cuda::ThrustAllocator.",
          .why = "Both give Thrust its scratch memory from the caching allocator. ATen's takes no "
                 "state.",
          .before = "THCThrustAllocator allocator(state);",
          .after = "at::cuda::ThrustAllocator allocator;",
          .handles = anyOf({"THCThrustAllocator"}),
          .propose = propose};
}

static const Registration Rules{thrustRule};

} // namespace thcm::memory
