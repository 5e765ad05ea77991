#include "matchers/build/Script.h"
#include "matchers/core/Rule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace thcm::build {
namespace {

void propose(RuleContext &context) {
  static const llvm::Regex Home(
      "^[^#]*CUDA_(HOME|PATH) *:?= *[\"']?/usr/local/cuda(-([0-9]+)[.0-9]*)");
  if (isCurrent(context))
    return;
  for (const SourceFile &file : context.tree().files()) {
    if (file.language != Language::Shell || isOfCi(file))
      continue;
    for (StringRef line : llvm::split(file.text, '\n')) {
      llvm::SmallVector<StringRef> parts;
      unsigned major = 0;
      if (!Home.match(line, &parts) || parts[3].getAsInteger(10, major) ||
          major >= context.baseline().cuda / 100)
        continue;
      Finding finding{.file = file.path, .range = file.rangeOf(parts[2])};
      finding.remove(finding.range);
      if (!context.isEdited(finding.where()))
        context.report(finding.review("the script now takes the machine's default CUDA Toolkit"));
    }
  }
}

} // namespace

static Rule cudaHomeRule() {
  return {.name = "build/cuda-home",
          .phase = Phase::Build,
          .summary = "Takes an old version out of the folder that a script gives as CUDA's.",
          .why = "PyTorch refuses a toolkit of another major version than its own.",
          .before = "export CUDA_HOME=/usr/local/cuda-10.1",
          .after = "export CUDA_HOME=/usr/local/cuda",
          .limits = "Only CUDA_HOME and CUDA_PATH are changed, under /usr/local, in a tree whose "
                    "code is ported.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{cudaHomeRule};

} // namespace thcm::build
