#include "matchers/build/Edits.h"
#include "matchers/core/Rule.h"

namespace thcm::build {
namespace {

constexpr StringRef OldAbi = "_GLIBCXX_USE_CXX11_ABI=0";

bool servesTorch(const Tree &tree, const SourceFile &script) {
  return StringRef(script.text).contains_insensitive("torch") || servesBuild(tree, script);
}

void propose(RuleContext &context) {
  auto setsOld = [](const SourceFile &file) { return StringRef(file.text).contains(OldAbi); };
  if (llvm::none_of(context.tree().files(), setsOld))
    return;
  for (const Script &script : scriptsOf(context))
    for (const WordList &list : script.lists)
      for (const Word &word : list.words) {
        const SourceFile &file = context.tree().file(script.path);
        // A script that has both flags chooses between them.
        if (!StringRef(word.text).ends_with(OldAbi) || word.range.empty() ||
            !context.covers(file) || StringRef(file.text).contains("_GLIBCXX_USE_CXX11_ABI=1") ||
            StringRef(file.text).contains_insensitive("tensorflow") ||
            !servesTorch(context.tree(), file))
          continue;
        Finding finding{.file = script.path, .range = word.range, .isNeededToRun = true};
        finding.replace({word.range.end - 1, word.range.end}, "1");
        editEchoes(context, finding, word);
        context.report(finding.review("now the ABI that PyTorch is built with; any library that "
                                      "this links and that passes a std::string needs it too"));
      }
}

} // namespace

static Rule abiRule() {
  return {.name = "build/cxx-abi",
          .phase = Phase::Build,
          .summary = "Turns on the C++11 ABI in a build that turns it off.",
          .why = "PyTorch's wheels have had that ABI since 2.7. With the old one a module builds, "
                 "and its import fails on an undefined symbol.",
          .before = "extra_compile_args=['-D_GLIBCXX_USE_CXX11_ABI=0']",
          .after = "extra_compile_args=['-D_GLIBCXX_USE_CXX11_ABI=1']",
          .limits = "A build file keeps the flag if it has it both ways, mentions TensorFlow, or "
                    "has nothing to do with PyTorch.",
          .propose = propose};
}

static const Registration Rules{abiRule};

} // namespace thcm::build
