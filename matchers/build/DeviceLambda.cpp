// A lambda for the device, in a build that lacks nvcc's flag for one.
#include "matchers/build/DeviceFlag.h"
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
  auto needsIt = [&](const Script &script, const Target &target) {
    return target.isBuiltByTorch() && !target.hasUnknownFolders &&
           !StringRef(tree.file(script.path).text).contains("extended-lambda") &&
           llvm::any_of(namedSources(tree, target), [](const SourceFile *source) {
             return source->language == Language::Cuda && hasDeviceLambda(*source);
           });
  };
  // Tokens show a lambda even in a statement that does not parse before the port, but prove none.
  addDeviceFlag(context, "--extended-lambda", Status::Review,
                "a source seems to have a __device__ lambda, which needs --extended-lambda",
                needsIt);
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
          .limits = "It goes by the tokens of a source itself, outside any macro or #if, so its "
                    "edit is for review.",
          .propose = propose};
}

static const Registration Rules{deviceLambdaRule};

} // namespace thcm::build
