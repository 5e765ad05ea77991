#include "matchers/stable/Modules.h"

#include "matchers/stable/Rows.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace thcm::stable {
namespace {

namespace path = llvm::sys::path;

void addFiles(const Tree &tree, const SourceFile &file, llvm::SetVector<const SourceFile *> &all) {
  if (twinOf(file).empty() && all.insert(&file))
    for (const Include &include : file.includes)
      if (const SourceFile *target = tree.resolve(include))
        addFiles(tree, *target, all);
}

} // namespace

bool isUnstableHeader(StringRef header) {
  return header.starts_with("pybind11/") || header.starts_with("THC/") ||
         (isTorchHeader(header) && !header.starts_with("torch/headeronly/") &&
          !header.starts_with("torch/csrc/stable/") &&
          !header.starts_with("torch/csrc/inductor/aoti_torch/"));
}

bool includesUnstable(const Tree &tree, const SourceFile &file) {
  return llvm::any_of(file.includes, [&](const Include &include) {
    return !tree.resolve(include) && isUnstableHeader(include.header);
  });
}

StringRef twinOf(const SourceFile &file) {
  const std::string name =
      ("<" + path::filename(path::parent_path(file.path)) + "/" + path::filename(file.path) + ">")
          .str();
  const api::Row *row = Tree::isBundled(file) ? rowFor(name) : nullptr;
  return row ? StringRef(row->to(api::Target::Stable)->code).trim("<>") : "";
}

bool isHelper(const SourceFile &file) {
  return path::filename(path::parent_path(file.path)) == Folder.split('/').first;
}

std::vector<Module> modulesOf(const Tree &tree, const Facts &facts) {
  std::vector<Module> modules;
  for (const build::Script &script : build::scriptsOf(tree, facts))
    for (const build::Target &target : script.targets) {
      Module module{target.name.empty() ? "the module" : target.name, script.path, target};
      llvm::SetVector<const SourceFile *> files;
      bool isOnAten = false;
      for (const SourceFile *source : build::possibleSources(tree, script, target)) {
        module.sources.push_back(source->path);
        addFiles(tree, *source, files);
        isOnAten |= llvm::any_of(tree.unitFor(*source).files,
                                 [&](auto *file) { return includesUnstable(tree, *file); });
      }
      for (const SourceFile *file : files)
        module.files.push_back(file->path);
      if (target.isBuiltByTorch() && isOnAten)
        modules.push_back(std::move(module));
    }
  return modules;
}

std::vector<Module> movingModules(const Facts &facts) {
  std::vector<Module> modules;
  for (auto kind : {build::Target::Kind::Extension, build::Target::Kind::Jit})
    for (const Location &place : facts.places<Module>())
      llvm::copy_if(facts.at<Module>(place), std::back_inserter(modules),
                    [&](const Module &module) { return module.target.kind == kind; });
  return modules;
}

std::vector<const SourceFile *> movingFiles(const RuleContext &context) {
  std::set<std::string> paths;
  for (const Module &module : movingModules(context.facts()))
    paths.insert(module.files.begin(), module.files.end());
  std::vector<const SourceFile *> files;
  files.reserve(paths.size());
  for (const std::string &path : paths)
    files.push_back(&context.tree().file(path));
  return files;
}

std::string identifierFor(StringRef text) {
  llvm::SmallVector<StringRef> words;
  for (StringRef rest = text; !(rest = rest.drop_until(llvm::isAlnum)).empty();
       rest = rest.drop_while(llvm::isAlnum))
    words.push_back(rest.take_while(llvm::isAlnum));
  const std::string name = llvm::join(words, "_");
  return name.empty() || llvm::isDigit(name[0]) ? "ext_" + name : name;
}

} // namespace thcm::stable
