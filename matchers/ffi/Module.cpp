#include "matchers/ffi/Module.h"

#include "matchers/ffi/KernelFlags.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace thcm::ffi {
namespace {

std::string obstacleOf(const Tree &tree, const Script &script, const Creation &call) {
  for (StringRef argument : {"name", "headers", "sources", "relative_to"})
    if (llvm::is_contained(call.lost, argument))
      return ("only running the script could tell the argument '" + argument + "'").str();
  if (!llvm::all_of(llvm::split(call.name, '.'),
                    [](StringRef part) { return clang::isValidAsciiIdentifier(part); }))
    return "'" + call.name + "' cannot be the name of a module";
  if (call.headers.empty() || call.sources.empty())
    return "it lists no header or no source";
  for (const std::string &path : llvm::concat<const std::string>(call.headers, call.sources))
    if (!tree.find(path))
      return path + " is not in the tree";
  if (call.folder != script.creations.front().folder || call.folder.starts_with("/"))
    return "its modules are not built in one folder of the tree";
  if (script.callsSetup && !script.stays)
    return "it calls setup, and does not import create_extension once and by itself";
  return "";
}

bool isMacroFlag(StringRef flag) { return flag.starts_with("-D") || flag.starts_with("-U"); }

std::string freePath(const Tree &tree, ArrayRef<Module> others, const Module &module) {
  std::string stem = build::resolvePath(llvm::sys::path::parent_path(module.headers[0]->path),
                                        (module.leaf() + "_bindings").str());
  for (unsigned number = 1;; ++number) {
    std::string path = stem + (number > 1 ? std::to_string(number) : "") + ".cpp";
    if (!tree.find(path) && !tree.find(StringRef(path).drop_back(2)) &&
        llvm::none_of(others, [&](const Module &other) { return other.bindings == path; }))
      return path;
  }
}

} // namespace

std::string Module::package() const {
  std::string path = call.name;
  std::ranges::replace(path, '.', '/');
  return build::resolvePath(call.folder, path);
}

bool Module::usesCuda() const {
  return call.withCuda ||
         llvm::any_of(kernels, [](auto *kernel) { return kernel->language == Language::Cuda; });
}

const Part *Module::partWith(StringRef path) const {
  auto part = llvm::find_if(call.parts,
                            [&](const Part &one) { return llvm::is_contained(one.files, path); });
  return part == call.parts.end() ? nullptr : &*part;
}

const Part *Module::partOf(const SourceFile &file) const {
  for (auto [paths, found] : {std::pair(&call.headers, &headers), {&call.sources, &sources}})
    for (auto [path, one] : llvm::zip(*paths, *found))
      if (one == &file)
        return partWith(path);
  auto [first, last] = objectsOf.equal_range(&file);
  if (const Part *part = std::distance(first, last) == 1 ? partWith(first->second) : nullptr)
    return part;
  return file.language == Language::Cuda ? cudaPart() : nullptr;
}

const Part *Module::cudaPart() const {
  auto part = llvm::find_if(call.parts, std::mem_fn(&Part::isCuda));
  return part == call.parts.end() || !usesCuda() ? nullptr : &*part;
}

bool Module::hasOwnFlags() const {
  return llvm::any_of(compilations, std::mem_fn(&Compilation::standsApart));
}

std::vector<std::string> Module::preprocessorFlags(const SourceFile &main) const {
  std::vector<std::string> flags;
  flags.reserve(call.includeDirs.size());
  for (const std::string &folder : call.includeDirs)
    flags.push_back("-I" + folder);
  auto own = llvm::find_if(compilations, [&](auto &one) { return one.source == &main; });
  if (own != compilations.end()) {
    for (const KernelFlag &flag : own->flags)
      if (flag.condition.empty() && isMacroFlag(flag.text))
        flags.push_back(flag.text);
    return flags;
  }
  for (const Macro &macro : call.macros)
    flags.push_back("-D" + macro.name + macro.value);
  if (main.language != Language::Cuda)
    llvm::copy_if(call.compileArgs, std::back_inserter(flags), isMacroFlag);
  return flags;
}

std::vector<std::string> Module::macroNames(const SourceFile &main) const {
  std::vector<std::string> own;
  bool standsApart = false;
  for (const Compilation &compilation : compilations)
    if (compilation.source == &main) {
      standsApart = compilation.standsApart;
      for (const KernelFlag &flag : compilation.flags)
        if (StringRef name = build::macroDefinedBy(flag.text); !name.empty())
          own.push_back(name.str());
    }
  if (!standsApart)
    llvm::append_range(own, call.macroNames);
  return own;
}

llvm::SetVector<const SourceFile *> Module::files(const Tree &tree) const {
  llvm::SetVector<const SourceFile *> all;
  for (const SourceFile *main : llvm::concat<const SourceFile *const>(sources, kernels))
    all.insert_range(tree.unitFor(*main).files);
  return all;
}

std::vector<Module> modulesOf(const Tree &tree, const Facts &facts) {
  std::vector<Module> modules;
  std::optional<KernelFinder> finder;
  for (const Location &where : facts.places<Script>()) {
    Script script = facts.at<Script>(where).front();
    std::string obstacle;
    for (const Creation &call : script.creations)
      if (obstacle.empty())
        obstacle = obstacleOf(tree, script, call);
    for (const Creation &call : script.creations) {
      Module module{.script = tree.find(where.file), .call = call, .obstacle = obstacle};
      if (obstacle.empty()) {
        for (const std::string &path : call.headers)
          module.headers.push_back(tree.find(path));
        for (const std::string &path : call.sources)
          module.sources.push_back(tree.find(path));
        if (!finder)
          finder.emplace(tree, facts);
        finder->complete(module);
        readKernelFlags(tree, finder->steps(), module);
        module.bindings = freePath(tree, modules, module);
      }
      modules.push_back(std::move(module));
    }
  }
  return modules;
}

std::vector<Module> portableModules(const RuleContext &context) {
  std::vector<Module> modules = modulesOf(context.tree(), context.facts());
  std::erase_if(modules, [](const Module &module) { return !module.obstacle.empty(); });
  return modules;
}

bool areMadeOnDemand(const RuleContext &context) {
  auto isPlain = [&](const Location &where) {
    const Script script = context.facts().at<Script>(where).front();
    return script.isWrapper || (script.creations.size() == 1 && !script.stays);
  };
  auto takesVariable = [](const SourceFile &file) {
    return StringRef(file.text).contains("distutils_extension");
  };
  if (llvm::any_of(context.tree().files(), takesVariable))
    return false;
  return context.facts().places<Setup>().empty() ||
         llvm::all_of(context.facts().places<Script>(), isPlain);
}

std::string relativePath(StringRef path, StringRef folder) {
  if (path.starts_with("/"))
    return path.str();
  return std::filesystem::path(("/" + path).str()).lexically_relative(("/" + folder).str());
}

} // namespace thcm::ffi
