#include "matchers/build/Edits.h"
#include "matchers/core/Rule.h"

namespace thcm::build {
namespace {

bool needsToolkit(StringRef header) {
  return header.starts_with("ATen/cuda/") || header.starts_with("c10/cuda/") ||
         header.starts_with("ATen/cudnn/") || header.starts_with("THC/") ||
         llvm::is_contained({"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h", "cublas_v2.h"},
                            header);
}

/// Includes under a condition do not count, as that is how one source serves with and without CUDA.
bool usesToolkit(const Tree &tree, const SourceFile &main) {
  llvm::SetVector<const SourceFile *> files;
  files.insert(&main);
  for (size_t next = 0; next < files.size(); ++next) {
    const SourceFile &file = *files[next];
    for (const Include &include : file.includes) {
      const int branch = file.branchAt(file.span(file.directives[include.directive]).begin);
      // A conditional at the very start of a header is taken for its guard.
      if (branch != None &&
          (&file == &main || file.directives[file.branches[branch].directive].first > 0))
        continue;
      if (const SourceFile *target = tree.resolve(include))
        files.insert(target);
      else if (needsToolkit(include.header))
        return true;
    }
  }
  return false;
}

void propose(RuleContext &context) {
  const Tree &tree = context.tree();
  for (const Location &where : context.facts().places<Script>()) {
    const SourceFile &file = tree.file(where.file);
    Script script = context.facts().at<Script>(where).front();
    std::set<unsigned> seen;
    for (const Target &target : script.targets) {
      // A script with folders of its own may name the toolkit's among them.
      if (!context.covers(file) || target.usesCuda || target.hasUnknownFolders ||
          !file.slice(target.range).ends_with("CppExtension") ||
          llvm::none_of(namedSources(tree, target),
                        [&](const SourceFile *main) { return usesToolkit(tree, *main); }) ||
          !seen.insert(target.range.begin).second)
        continue;
      Finding finding{.file = file.path, .range = target.range, .isNeededToRun = true};
      const StringRef old = "CppExtension";
      finding.replace({target.range.end - static_cast<unsigned>(old.size()), target.range.end},
                      "CUDAExtension");
      if (file.slice(target.range) == old &&
          !llvm::is_contained(script.imported, "CUDAExtension")) {
        fill(finding, script.importSlot, "from torch.utils.cpp_extension import CUDAExtension");
        script.imported.emplace_back("CUDAExtension");
      }
      context.report(finding.exact("now a CUDAExtension, as its sources include CUDA's headers"));
    }
  }
}

} // namespace

static Rule cudaExtensionRule() {
  return {.name = "build/cuda-extension",
          .phase = Phase::Build,
          .summary = "Makes a CppExtension that includes CUDA's headers a CUDAExtension.",
          .why = "Only that one gets the toolkit's include folder, and links PyTorch's CUDA half.",
          .before = "CppExtension('ops', sources)",
          .after = "CUDAExtension('ops', sources)",
          .limits = "A script that gives include folders from outside the tree is left alone.",
          .propose = propose};
}

static const Registration Rules{cudaExtensionRule};

} // namespace thcm::build
