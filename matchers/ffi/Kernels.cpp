#include "matchers/ffi/Kernels.h"

#include "matchers/core/Legacy.h"
#include "matchers/core/Outline.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace thcm::ffi {
namespace {

using build::isUnder;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

/// How many commands may stand between a library and its sources.
constexpr unsigned MaxDepth = 3;

bool isObject(StringRef word) {
  return llvm::is_contained({".o", ".obj", ".so", ".a"}, llvm::sys::path::extension(word));
}

bool isSource(StringRef word) {
  std::optional<Language> language = languageOf(word);
  return language && *language < Language::Header;
}

std::vector<StringRef> namesAmong(ArrayRef<std::string> words, bool (*test)(StringRef)) {
  std::vector<StringRef> names;
  for (StringRef word : words)
    if (test(word) && filename(word).find_first_of("$*%") == StringRef::npos)
      names.push_back(filename(word));
  return names;
}

/// "pool" of pool.cu, pool.cu.o and libpool.so.
StringRef stemOf(StringRef path) {
  StringRef stem = filename(path).split('.').first;
  if (!path.ends_with(".o") && isObject(path))
    stem.consume_front("lib");
  return stem;
}

bool areRelated(StringRef a, StringRef b) { return a == b || isUnder(a, b) || isUnder(b, a); }

bool usesTh(const Tree &tree, const Module &module) {
  return llvm::any_of(module.files(tree), [](const SourceFile *file) {
    return llvm::any_of(file->includes,
                        [](const Include &one) { return isLegacyHeader(one.header); });
  });
}

} // namespace

bool Step::runsNvcc() const {
  ArrayRef<std::string> words = command.words;
  // As in `$(which nvcc)`.
  while (!words.empty() && (words[0].ends_with("which") || words[0].ends_with("ccache")))
    words = words.drop_front();
  return !words.empty() && filename(words[0]).contains_insensitive("nvcc") &&
         !llvm::is_contained(words, "--version") && !llvm::is_contained(words, "-V");
}

std::vector<StringRef> Step::sources() const { return namesAmong(command.words, isSource); }
std::vector<StringRef> Step::objects() const { return namesAmong(command.words, isObject); }

StringRef Step::output() const {
  ArrayRef<std::string> words = command.words;
  if (const std::string *flag = llvm::find(words, "-o"); words.end() - flag > 1)
    return filename(flag[1]);
  return !objects().empty() && words[0] == "ar" ? objects().front() : "";
}

bool Step::compiles(const Module &module, const SourceFile &kernel) const {
  if (!isUnder(kernel.path, folder) && !areRelated(folder, module.call.folder))
    return false;
  if (!runsNvcc() && !llvm::is_contained(command.words, "-c"))
    return false;
  if (!sources().empty())
    return llvm::is_contained(sources(), filename(kernel.path));
  return runsNvcc() && objects().empty() &&
         (folder == module.call.folder || isUnder(folder, module.call.folder));
}

KernelFinder::KernelFinder(const Tree &tree, const Facts &facts) : tree(tree) {
  for (const SourceFile &file : tree.files()) {
    std::vector<build::Command> commands;
    if (StringRef text = file.text; file.language == Language::Shell &&
                                    (text.contains_insensitive("nvcc") || text.contains(" -c ")))
      commands = build::commandsOf(file);
    for (const Script &script : facts.at<Script>({file.path, 0}))
      for (const std::string &line : script.commands)
        commands.push_back({.words = build::wordsOf(line), .variants = {{.text = line}}});
    for (build::Command &command : commands)
      if (!command.words.empty())
        allSteps.push_back(
            {&file, build::folderOf(tree, {.path = file.path}).str(), std::move(command)});
  }
}

const SourceFile *KernelFinder::nearest(StringRef object, StringRef folder,
                                        llvm::function_ref<bool(const SourceFile &)> fits) const {
  for (StringRef around = parent_path(object);; around = parent_path(around)) {
    const SourceFile *found = nullptr;
    auto consider = [&](StringRef path, const SourceFile &file) {
      if (isUnder(path, around) && fits(file) && (!found || file.language == Language::Cuda))
        found = &file;
    };
    for (const Unit &unit : tree.units())
      consider(unit.main->path, *unit.main);
    for (const auto &[link, target] : tree.links())
      consider(link, tree.file(link));
    if (found || !isUnder(around, folder) || around.empty())
      return found;
  }
}

KernelFinder::Sources KernelFinder::fromCommands(const Module &module, StringRef object,
                                                 unsigned depth) const {
  Sources found;
  for (const Step &step : allSteps) {
    if (step.output() != filename(object) || !areRelated(step.folder, module.call.folder))
      continue;
    for (StringRef name : step.sources())
      if (const SourceFile *source = nearest(object, step.folder, [&](const SourceFile &file) {
            return filename(file.path) == name;
          }))
        found.push_back(source);
    for (StringRef name : step.objects())
      if (name != step.output() && depth < MaxDepth)
        llvm::append_range(
            found, sourcesOf(module, build::resolvePath(parent_path(object), name), depth + 1));
  }
  return found;
}

KernelFinder::Sources KernelFinder::fromCMake(const Module &module, StringRef library) const {
  for (const SourceFile &file : tree.files())
    if (file.language == Language::CMake && areRelated(parent_path(file.path), module.call.folder))
      for (const build::Target &target : build::readCMake(tree, file).targets)
        if (target.name == library)
          return build::namedSources(tree, target);
  return {};
}

KernelFinder::Sources KernelFinder::definingCallees(const Module &module) const {
  llvm::StringSet<> missing;
  for (const SourceFile *source : module.sources)
    for (size_t i = 0; i < source->tokens.size(); ++i)
      if (source->is(i + 1, tok::l_paren))
        missing.insert(source->spelling(i));
  auto provides = [&](const SourceFile &file) {
    bool any = false;
    for (const Declared &declared : outlineOf(file))
      if (declared.body && !declared.isInternal && !declared.isOnDevice)
        any |= missing.erase(declared.name);
    return any;
  };
  for (const SourceFile *file : module.files(tree))
    provides(*file);
  Sources found;
  for (const Unit &unit : tree.units())
    if (unit.language() == Language::Cuda && isUnder(unit.main->path, module.call.folder) &&
        provides(*unit.main))
      found.push_back(unit.main);
  return found;
}

KernelFinder::Sources KernelFinder::sharingHeaders(const Module &module) const {
  Sources found;
  llvm::SetVector<const SourceFile *> known = Module{.sources = module.sources}.files(tree);
  for (const Unit &unit : tree.units())
    if (unit.language() == Language::Cuda && isUnder(unit.main->path, module.call.folder) &&
        llvm::any_of(unit.files, [&](const SourceFile *file) { return known.contains(file); }))
      found.push_back(unit.main);
  return found;
}

KernelFinder::Sources KernelFinder::sourcesOf(const Module &module, StringRef object,
                                              unsigned depth) const {
  if (Sources found = fromCommands(module, object, depth); !found.empty())
    return found;
  // A library with a build of its own stays one, unless the port changes what it needs.
  if (Sources found = fromCMake(module, stemOf(object)); !found.empty())
    return usesTh(tree, Module{.sources = found}) ? found : Sources();
  const SourceFile *namesake = nearest(object, module.call.folder, [&](const SourceFile &file) {
    return stemOf(file.path) == stemOf(object) && !llvm::is_contained(module.sources, &file);
  });
  return namesake ? Sources{namesake} : Sources();
}

void KernelFinder::complete(Module &module) const {
  llvm::SetVector<const SourceFile *> kernels;
  auto take = [&](const Sources &found) {
    kernels.insert_range(found);
    return !found.empty();
  };
  Creation &call = module.call;
  auto isInTree = [](StringRef path) { return !path.starts_with("/"); };
  std::erase_if(call.objects, [&](const std::string &object) {
    Sources found = isInTree(object) ? sourcesOf(module, object) : Sources();
    for (const SourceFile *kernel : found)
      module.objectsOf.emplace(kernel, object);
    return take(found);
  });
  std::erase_if(call.libraries, [&](const std::string &name) {
    auto isBuiltIn = [&](StringRef folder) {
      return isInTree(folder) && llvm::any_of(ArrayRef<StringRef>{".so", ".a"}, [&](StringRef end) {
               return take(
                   sourcesOf(module, build::resolvePath(folder, ("lib" + name + end).str())));
             });
    };
    return llvm::is_contained({"TH", "THC", "ATen", "caffe2", "caffe2_gpu", "cudart"}, name) ||
           llvm::any_of(call.libraryDirs, isBuiltIn);
  });
  // The objects may come from a glob or from the command line, or be named in no telling way.
  bool linksOwnLibrary =
      llvm::any_of(call.objects,
                   [&](StringRef path) {
                     return isInTree(path) && !fromCMake(module, stemOf(path)).empty();
                   }) ||
      (!call.libraries.empty() && !call.libraryDirs.empty());
  module.kernels.assign(kernels.begin(), kernels.end());
  if ((call.withCuda || !call.objects.empty()) && !linksOwnLibrary &&
      (take(definingCallees(module)) || (kernels.empty() && take(sharingHeaders(module)))))
    std::erase_if(call.objects, isInTree);

  kernels.remove_if([&](auto *kernel) { return llvm::is_contained(module.sources, kernel); });
  module.kernels.assign(kernels.begin(), kernels.end());
}

} // namespace thcm::ffi
