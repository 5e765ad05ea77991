#include "matchers/core/Calls.h"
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

bool isStatement(const Call &call) {
  std::optional<size_t> before = previous(*call.file, call.first);
  StringRef word = before ? call.file->spelling(*before) : "";
  return call.isBlockStatement() ||
         (call.file->is(call.close + 1, tok::semi) && (word == ")" || word == "else"));
}

Finding port(const RuleContext &, const Mention &name, const Call &call) {
  Finding finding = name.finding();
  const SourceFile &file = *call.file;
  bool frees = name.name == "THCudaFree", fillsPointer = !frees && call.args.size() == 3;
  StringRef function = frees ? "c10::cuda::CUDACachingAllocator::raw_delete"
                             : "c10::cuda::CUDACachingAllocator::raw_alloc";
  if (call.args.size() != 2 && !fillsPointer)
    return finding.manual("a macro hides the arguments; write " + function);
  finding.need("c10/cuda/CUDACachingAllocator.h");

  std::optional<Call> check = checkAround(call);
  bool statusIsUsed = (frees || fillsPointer) && !check && !isStatement(call) &&
                      (!frees || file.tokens[call.first].directive == None);
  if (check) {
    finding.remove({check->callee.begin, call.callee.begin});
    finding.remove({call.range().end, check->range().end});
  }
  if (statusIsUsed)
    finding.wrap(call.range(), "(", ", cudaSuccess)");
  if (fillsPointer) {
    // THCudaMalloc(state, (void **)&p, n) becomes *(void **)&p = raw_alloc(n).
    bool bare = call.arg(1).starts_with("(") || isPrimary(file, call.args[1]);
    finding.replace({call.callee.begin, call.args[1].begin}, bare ? "*" : "*(");
    finding.replace({call.args[1].end, call.args[2].begin},
                    (bare ? " = " : ") = ") + function + "(");
  } else {
    finding.replace(call.callee, function);
    finding.remove(call.argsWithSeparators(0, 1));
  }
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
