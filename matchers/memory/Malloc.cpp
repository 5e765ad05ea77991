#include "matchers/core/Calls.h"
#include "matchers/core/Expression.h"
#include "matchers/core/Rule.h"

namespace thcm::memory {
namespace {

/// The `THCudaCheck(...)` that holds `call` and nothing else.
std::optional<Call> checkAround(const Call &call) {
  const SourceFile &file = *call.file;
  if (file.spelling(call.first - 2) != "THCudaCheck" || !file.is(call.close + 1, tok::r_paren))
    return std::nullopt;
  return callOf(mentionAt(file, call.first - 2));
}

Finding port(const RuleContext &context, const Mention &name, const Call &call) {
  Finding finding = name.finding();
  const SourceFile &file = *call.file;
  bool frees = name.name == "THCudaFree", fillsPointer = !frees && call.args.size() == 3;
  StringRef function = frees ? "c10::cuda::CUDACachingAllocator::raw_delete"
                             : "c10::cuda::CUDACachingAllocator::raw_alloc";
  if (call.args.size() != 2 && !fillsPointer)
    return finding.manual("a macro hides the arguments; write " + function);
  finding.need("c10/cuda/CUDACachingAllocator.h");

  std::optional<Call> check = checkAround(call);
  bool statusIsUsed = (frees || fillsPointer) && !check && !isStatement(context, call) &&
                      (!frees || file.tokens[call.first].directive == None);
  // THCudaMalloc(state, (void **)&p, n) becomes *(void **)&p = raw_alloc(n).
  std::string pattern = fillsPointer ? "*$0 = " + function.str() + "($1)" : function.str() + "($0)";
  ArrayRef<Range> operands = ArrayRef(call.args).drop_front();
  rewrite(context, finding, check.value_or(call), operands,
          statusIsUsed ? "(" + pattern + ", cudaSuccess)" : pattern);
  if (statusIsUsed)
    return finding.review("now " + function + ", which throws where THC returned an error");
  return finding.exact("now " + function);
}

} // namespace

static Rule mallocRule() {
  return {
      .name = "memory/malloc",
      .phase = Phase::Statements,
      .summary = "Ports THCudaMalloc and THCudaFree, in both their forms, to PyTorch's caching "
                 "allocator.",
      .why = "That allocator is the one that THC used: its blocks belong to the current stream, "
             "and must never be given to cudaFree. Until 2018 THCudaMalloc filled a pointer and "
             "returned a status; after that it returned the pointer.",
      .before = "THCudaCheck(THCudaMalloc(state, (void **)&mask, bytes));\n"
                "THCudaFree(state, mask);",
      .after = "*(void **)&mask = c10::cuda::CUDACachingAllocator::raw_alloc(bytes);\n"
               "c10::cuda::CUDACachingAllocator::raw_delete(mask);",
      .limits = "Running out of memory throws, so code that tested the status no longer sees it.",
      .handles = anyOf({"THCudaMalloc", "THCudaFree"}),
      .propose = forEachCall(port)};
}

static const Registration Rules{mallocRule};

} // namespace thcm::memory
