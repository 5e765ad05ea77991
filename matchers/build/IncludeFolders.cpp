// Headers that a build used to find, and that ninja or CUDA 13 hides from it.
#include "matchers/build/Edits.h"
#include "matchers/core/Rule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace thcm::build {
namespace {

using llvm::sys::path::parent_path;

bool anyInclude(const Tree &tree, const SourceFile &main,
                llvm::function_ref<bool(const SourceFile &, const Include &)> test) {
  return llvm::any_of(tree.unitFor(main).files, [&](const SourceFile *file) {
    return llvm::any_of(file->includes, [&](const Include &one) { return test(*file, one); });
  });
}

bool needsFolder(const Tree &tree, const SourceFile &main, StringRef folder) {
  return anyInclude(tree, main, [&](const SourceFile &file, const Include &include) {
    bool isBeside =
        !include.angled && tree.find(resolvePath(parent_path(file.path), include.header));
    return !isBeside && tree.find(resolvePath(folder, include.header));
  });
}

/// Only nvcc looks in include/cccl by itself.
bool needsCccl(const Tree &tree, const SourceFile &main, const Target &target) {
  auto isCccl = [](StringRef flag) { return flag.contains("cccl"); };
  return main.language != Language::Cuda && llvm::none_of(target.hostFlags, isCccl) &&
         includesCccl(tree, tree.unitFor(main));
}

struct Missing {
  const Target *target;
  std::set<std::string> folders;
  bool cccl = false;
};

/// By the offset of the call, since one in a helper function may make several targets.
std::map<unsigned, Missing> missingIn(const Tree &tree, const Script &script) {
  std::map<unsigned, Missing> calls;
  for (const Target &target : script.targets) {
    if (!target.isBuiltByTorch())
      continue;
    Missing &missing = calls.try_emplace(target.range.begin, Missing{&target}).first->second;
    for (const SourceFile *source : possibleSources(tree, script, target)) {
      missing.cccl |= target.usesCuda && needsCccl(tree, *source, target);
      for (const std::string &folder : target.relativeIncludes)
        if (needsFolder(tree, *source, resolvePath(parent_path(script.path), folder)))
          missing.folders.insert(folder);
    }
  }
  return calls;
}

void addFolders(RuleContext &context, const SourceFile &file, Script script) {
  auto text = [&](StringRef value) { return pythonString(file, value); };
  const bool isTaken = llvm::is_contained(script.assigned, "CUDA_HOME");
  const std::string home = isTaken ? "TORCH_CUDA_HOME" : "CUDA_HOME";
  for (const auto &[offset, missing] : missingIn(context.tree(), script)) {
    llvm::SmallVector<std::string> added, reasons;
    for (const std::string &folder : missing.folders)
      added.push_back("os.path.abspath(" + text(folder) + ")");
    if (!added.empty())
      reasons.push_back("ninja compiles in another folder, where a relative path finds nothing");
    if (missing.cccl) {
      added.push_back(llvm::formatv("os.path.join({0} or {1}, {2}, {3})", home, text(""),
                                    text("include"), text("cccl")));
      reasons.push_back("CUDA 13 keeps Thrust and CUB where only nvcc looks");
    }
    if (added.empty())
      continue;

    Finding finding{.file = file.path, .range = missing.target->range};
    std::string why = llvm::join(reasons, ", and "), folders = llvm::join(added, ", ");
    if (missing.target->includeSlot.empty() || script.importSlot.empty()) {
      context.report(
          finding.manual(llvm::Twine(why) + "; add " + folders + " to the include folders"));
      continue;
    }
    auto import = [&](const std::string &name, StringRef statement) {
      if (!llvm::is_contained(script.imported, name))
        fill(finding, script.importSlot, statement);
      script.imported.push_back(name);
    };
    import("os", "import os");
    if (missing.cccl)
      import(home,
             "from torch.utils.cpp_extension import " + (isTaken ? "CUDA_HOME as " + home : home));
    fill(finding, missing.target->includeSlot, folders);
    context.report(finding.exact(llvm::Twine(why) + "; added " + folders));
  }
}

void propose(RuleContext &context) {
  for (const Location &where : context.facts().places<Script>())
    if (const SourceFile &file = context.tree().file(where.file); context.covers(file))
      addFolders(context, file, context.facts().at<Script>(where).front());
}

} // namespace

static Rule includeFoldersRule() {
  return {.name = "build/include-folders",
          .phase = Phase::Build,
          .summary = "Adds the include folders that ninja and CUDA 13 hide from an old build.",
          .why =
              "PyTorch now builds with ninja, in another folder, so relative paths find nothing. "
              "CUDA 13 moved Thrust, CUB and libcu++ to include/cccl, which the host compiler "
              "does not search.",
          .before = "CUDAExtension('ops', sources, include_dirs=['include'])",
          .after = "CUDAExtension('ops', sources, include_dirs=['include', "
                   "os.path.abspath('include')])",
          .limits = "A folder is added only if an #include needs it. The relative path stays.",
          .propose = propose};
}

static const Registration Rules{includeFoldersRule};

} // namespace thcm::build
