// A lambda for the device, in a build that lacks nvcc's flag for one.
#include "matchers/build/Edits.h"
#include "matchers/core/Rule.h"

namespace thcm::build {
namespace {

bool hasDeviceLambda(const SourceFile &file) {
  for (size_t token = 1; token < file.tokens.size(); ++token)
    if (llvm::is_contained({"__device__", "__host__"}, file.spelling(token)) &&
        file.is(token - 1, tok::r_square) && !file.is(token - 2, tok::r_square) &&
        file.tokens[token].directive == None && file.branchAt(file.tokens[token].begin) == None)
      return true;
  return false;
}

void propose(RuleContext &context) {
  const Tree &tree = context.tree();
  std::set<Location> seen;
  for (const Script &script : scriptsOf(context)) {
    const SourceFile &file = tree.file(script.path);
    for (const Target &target : script.targets) {
      if (!target.isBuiltByTorch() || target.hasUnknownFolders ||
          StringRef(file.text).contains("extended-lambda") ||
          llvm::none_of(namedSources(tree, target), [](const SourceFile *source) {
            return source->language == Language::Cuda && hasDeviceLambda(*source);
          }))
        continue;
      Finding finding{.file = script.path, .range = target.range, .isNeededToRun = true};
      if (!seen.insert(finding.where()).second)
        continue;
      fill(finding, target.deviceFlagSlot, pythonString(file, "--extended-lambda"));
      const StringRef why = "a source has a __device__ lambda, which needs --extended-lambda";
      context.report(finding.edits.empty() ? finding.manual(why + "; give nvcc that flag")
                                           : finding.exact(why));
    }
  }
}

} // namespace

static Rule deviceLambdaRule() {
  return {.name = "build/device-lambda",
          .phase = Phase::Build,
          .summary = "Gives nvcc the flag that a `__device__` lambda needs.",
          .why = "PyTorch does not pass it. A tree with two builds of one source often has the "
                 "flag in only one of them.",
          .before = "CUDAExtension('ops', sources, extra_compile_args={'nvcc': ['-O2']})",
          .after = "extra_compile_args={'nvcc': ['-O2', '--extended-lambda']}",
          .limits = "It sees a lambda in a source itself, outside any macro or #if.",
          .propose = propose};
}

static const Registration Rules{deviceLambdaRule};

} // namespace thcm::build
