// A tree's own atomicAdd of doubles, from before CUDA had one.
#include "matchers/core/Declarations.h"
#include "matchers/core/Rule.h"

namespace thcm::cuda {
namespace {

constexpr StringRef Guard = "defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600";

bool addsDoubles(const Declared &function) {
  const SourceFile &file = *function.file;
  return function.isDefinition && function.scope.empty() && !function.isTemplate &&
         function.takes.size() == 2 &&
         file.slice(file.span(function.takes[0].first, function.takes[0].last)).contains('*') &&
         llvm::all_of(function.takes, [&](const Declared::Parameter &parameter) {
           return file.spelling(parameter.first) == "double";
         });
}

/// The `#if __CUDA_ARCH__ < 600` around the function. The host's pass enters that too.
const Directive *looseGuard(const SourceFile &file, unsigned offset) {
  const int branch = file.branchAt(offset);
  if (branch == None)
    return nullptr;
  const Directive &test = file.directives[file.branches[branch].directive];
  std::string text = joinedTokens(file, test.first + 2, test.last);
  std::erase_if(text, [](char c) { return c == '(' || c == ')'; });
  return test.name == "if" && text == "__CUDA_ARCH__<600" ? &test : nullptr;
}

void propose(RuleContext &context) {
  for (const Mention &name : context.mentions()) {
    const SourceFile &file = *name.file;
    context.dismiss(file, name.range());
    const std::optional<Declared> function = context.declarations().functionAt(name);
    if (!function || !addsDoubles(*function) || !isBuilt(context.facts(), file, name.range().begin))
      continue;
    Finding finding = name.finding();
    finding.isNeededToRun = true;
    if (const Directive *test = looseGuard(file, name.range().begin)) {
      finding.replace(file.span(test->first + 2, test->last), Guard);
    } else {
      const Range whole = function->range();
      const bool startsLine =
          file.slice({file.lineAt(whole.begin).begin, whole.begin}).trim().empty();
      const unsigned end = file.lineAt(whole.end - 1).end;
      finding.insert(startsLine ? file.lineAt(whole.begin).begin : whole.begin,
                     (startsLine ? "#if " : "\n#if ") + Guard + "\n");
      const bool endsLine = file.tokenAt(whole.end) == file.tokenAt(end) &&
                            !file.slice({whole.end, end}).contains("/*");
      const bool followsBreak = endsLine && file.slice({0, end}).ends_with("\n");
      finding.insert(endsLine ? end : whole.end, followsBreak ? "#endif\n" : "\n#endif\n");
    }
    context.report(finding.exact("now only for the GPUs on which CUDA lacks this function"));
  }
}

} // namespace

static Rule atomicAddRule() {
  return {.name = "cuda/atomic-add",
          .summary = "Keeps a tree's own atomicAdd of doubles from clashing with CUDA's.",
          .why = "CUDA has one from compute capability 6.0 on, and declares it in the host's pass "
                 "too, where __CUDA_ARCH__ is not defined.",
          .before = "#if __CUDA_ARCH__ < 600\n__device__ double atomicAdd(double *sum, double "
                    "value) { return addByCas(sum, value); }\n#endif",
          .after = "#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600",
          .limits = "It takes the function to add, as its name says.",
          .handles = [](StringRef name) { return name == "atomicAdd"; },
          .takesOwnNames = true,
          .propose = propose};
}

static const Registration Rules{atomicAddRule};

} // namespace thcm::cuda
