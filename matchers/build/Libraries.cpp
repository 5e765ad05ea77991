// Links the libraries that ported code calls, where THC used to call them for it.
#include "matchers/build/Edits.h"
#include "matchers/core/Rule.h"
#include "matchers/ffi/Module.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::build {
namespace {

/// The library as a target of this kind names it.
std::string spell(const SourceFile &file, const Target &target, StringRef library) {
  if (target.kind == Target::Kind::Commands)
    return ("-l" + library).str();
  if (target.kind != Target::Kind::CMake)
    return pythonString(file, ((target.kind == Target::Kind::Jit ? "-l" : "") + library).str());
  // FindCUDAToolkit's targets, or FindCUDA's variables, which find_package(Torch) also sets.
  return StringRef(file.text).contains("CUDAToolkit")
             ? ("CUDA::" + library).str()
             : ("${CUDA_" + (library == "cublas" ? "CUBLAS_LIBRARIES" : library + "_LIBRARY") + "}")
                   .str();
}

bool links(const Target &target, StringRef library) {
  return llvm::any_of(target.libraries, [&](StringRef linked) {
    return linked.contains_insensitive(library) &&
           !linked.contains_insensitive((library + "lt").str());
  });
}

class Linker {
public:
  explicit Linker(RuleContext &context) : context(context), tree(context.tree()) {}

  void run() {
    std::map<std::pair<std::string, std::string>, Range> uses;
    for (const Finding &finding : context.findings())
      for (const std::string &library : finding.libraries)
        if (finding.isPorted())
          uses.try_emplace({finding.file, library}, finding.range);
    if (uses.empty() || !context.parsed())
      return;
    scripts = scriptsOf(tree, context.facts());
    // The script that the ffi rules write links what its module calls.
    for (const ffi::Module &module : ffi::portableModules(context))
      if (context.makes(Change::BuildScript, *module.script))
        std::erase_if(uses, [&, files = module.files(tree)](const auto &use) {
          return files.contains(tree.find(use.first.first));
        });
    for (const auto &[use, range] : uses) {
      const auto &[path, library] = use;
      if (!link(tree.file(path), library, /*guess=*/false) &&
          !link(tree.file(path), library, /*guess=*/true))
        reportUnbuilt({.file = path, .range = {range.begin, range.begin}}, library);
    }
    for (const auto &[where, missing] : missingAt)
      report(tree.file(where.file), *missing.target, missing.libraries);
  }

private:
  struct Missing {
    const Target *target;
    std::set<std::string> libraries;
  };

  /// Returns whether any target builds `file`.
  bool link(const SourceFile &file, const std::string &library, bool guess) {
    bool isBuilt = false;
    for (const Script &script : scripts)
      for (const Target &target : script.targets) {
        // A script that names no source is more likely to install something than to link it.
        if (guess && target.kind == Target::Kind::Commands)
          continue;
        if (llvm::none_of(guess ? possibleSources(tree, script, target)
                                : namedSources(tree, target),
                          [&](auto *main) { return tree.unitFor(*main).files.contains(&file); }))
          continue;
        isBuilt = true;
        if (!links(target, library))
          missingAt.try_emplace({script.path, target.range.begin}, Missing{&target})
              .first->second.libraries.insert(library);
      }
    return isBuilt;
  }

  void reportUnbuilt(Finding finding, StringRef library) {
    context.report(finding.review("the port calls " + library + ", and no build file here names " +
                                  "this file; wherever it is built, link it with -l" + library));
  }

  void report(const SourceFile &file, const Target &target, const std::set<std::string> &names) {
    llvm::SmallVector<std::string> spelled;
    for (const std::string &name : names)
      spelled.push_back(spell(file, target, name));
    std::string added = llvm::join(spelled, file.language == Language::Python ? ", " : " ");
    std::string why = "the port calls " + llvm::join(names, " and ");
    Finding finding{.file = file.path, .range = target.range};
    // Only a CUDA build has the toolkit's folder among those that it links from.
    bool findsIt = target.usesCuda || target.kind == Target::Kind::CMake;
    if (target.librarySlot.empty() || !findsIt)
      return context.report(finding.manual(why + "; add " + added + " to what this links" +
                                           (findsIt ? "" : ", and CUDA's folder of libraries")));
    fill(finding, target.librarySlot, added);
    context.report(finding.exact(why + ", so the build now links it"));
  }

  RuleContext &context;
  const Tree &tree;
  std::vector<Script> scripts;
  /// One call in a helper function may make several targets.
  std::map<Location, Missing> missingAt;
};

} // namespace

static Rule librariesRule() {
  return {.name = "build/link-library",
          .phase = Phase::Build,
          .summary = "Links the libraries that ported code calls, such as cuBLAS.",
          .why = "THC called cuBLAS for the extension. PyTorch's builders link only PyTorch and "
                 "the CUDA runtime.",
          .before = "CUDAExtension('ops', sources)",
          .after = "CUDAExtension('ops', sources, libraries=['cublas'])",
          .limits = "The link line of a Makefile or a script is reported, not edited.",
          .scope = Scope::Everywhere,
          .selection = Selection::Always,
          .propose = [](RuleContext &context) { Linker(context).run(); }};
}

static const Registration Rules{librariesRule};

} // namespace thcm::build
