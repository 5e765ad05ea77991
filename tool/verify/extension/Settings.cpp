#include "tool/verify/extension/Settings.h"

#include "matchers/build/Commands.h"
#include "matchers/ffi/KernelFlags.h"
#include "tool/check/Steps.h"
#include "tool/frontend/Python.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace thcm::verification {
namespace {

namespace fs = std::filesystem;
namespace json = llvm::json;
using Kind = build::Target::Kind;

/// The largest of PyTorch's headers that the unit includes anyway. To read that one first, as a
/// precompiled header, hides no missing include.
StringRef largestHeader(const Unit &unit) {
  // Read first, it would meet the build's macros, which the unit hides from it.
  if (llvm::any_of(unit.files,
                   [](auto *file) { return StringRef(file->text).contains("push_macro"); }))
    return "";
  for (StringRef header :
       {"torch/extension.h", "torch/torch.h", "torch/serialize/tensor.h", "ATen/ATen.h"})
    for (const SourceFile *file : unit.files)
      if (llvm::is_contained(llvm::map_range(file->includes, std::mem_fn(&Include::header)),
                             header))
        return header;
  return "";
}

bool mentions(const Tree &tree, ArrayRef<StringRef> names) {
  return llvm::any_of(tree.files(), [&](const SourceFile &file) {
    return llvm::any_of(file.tokens, [&](const Token &token) {
      return llvm::is_contained(names, file.slice(token));
    });
  });
}

/// The command runs in the root of a copy of the port. A word that names a file from here is made
/// to name it from there, and a file of either tree becomes the copy's.
std::string inCopy(const std::string &word, bool isProgram, const Tree &legacy,
                   const Tree &ported) {
  std::error_code error;
  const bool isPath = !word.empty() && (!isProgram || StringRef(word).contains('/'));
  if (!isPath || !fs::exists(word, error))
    return word;
  const fs::path given = fs::absolute(word, error).lexically_normal();
  // The file itself may be a link, such as an environment's python, that must not be followed.
  const fs::path path = fs::weakly_canonical(given.parent_path(), error) / given.filename();
  for (const Tree *tree : {&ported, &legacy})
    if (const fs::path inside = path.lexically_relative(tree->root());
        !inside.empty() && *inside.begin() != ".." && fs::exists(ported.root() / inside, error))
      return inside == word ? word : ("." / inside).string();
  return fs::path(word).is_relative() && fs::exists(ported.root() / fs::path(word), error)
             ? word
             : path.string();
}

/// For each ffi module of a script, its kernels with the flags that the tree's own commands gave
/// them, as a Python list.
json::Object kernelsOf(ArrayRef<ffi::Module> modules, const SourceFile &script) {
  json::Object all;
  for (const ffi::Module &module : modules) {
    if (module.script != &script || !module.obstacle.empty())
      continue;
    json::Array kernels;
    for (const ffi::Compilation &one : module.compilations)
      kernels.push_back(
          json::Object{{"source", jsonText(one.source->path)},
                       {"flags", "[" + llvm::join(ffi::pythonItems(one.flags), ", ") + "]"},
                       {"is_optional", module.partOf(*one.source) != nullptr}});
    all[module.call.name] = std::move(kernels);
  }
  return all;
}

/// The sources that define a module or operators, and that no script of PyTorch's own builds.
std::vector<const SourceFile *> unclaimedModules(const Tree &tree,
                                                 ArrayRef<build::Script> scripts) {
  std::vector<const SourceFile *> found;
  for (const Unit &unit : tree.units())
    if (unit.usesTorch && llvm::any_of(unit.main->tokens, [&](const Token &token) {
          return llvm::is_contained<ArrayRef<StringRef>>(
              {"PYBIND11_MODULE", "TORCH_LIBRARY", "RegisterOperators"}, unit.main->slice(token));
        }))
      found.push_back(unit.main);
  for (const build::Script &script : scripts)
    for (const build::Target &target : script.targets)
      if (target.isBuiltByTorch())
        for (const SourceFile *source : build::possibleSources(tree, script, target))
          std::erase(found, source);
  return found;
}

/// Whether it is a Makefile that names a library which an extension links.
bool namesLibrary(const SourceFile &file, ArrayRef<build::Script> scripts) {
  if (file.language != Language::Shell || !build::isMakefile(file) || file.path.ends_with(".mk"))
    return false;
  for (const build::Script &script : scripts)
    for (const build::Target &target : script.targets)
      for (const std::string &library : target.libraries)
        if (target.isBuiltByTorch() && StringRef(file.text).contains("lib" + library + "."))
          return true;
  return false;
}

/// Those that `check` runs before the setup scripts, and any other that makes a library for one.
void addProjects(const Tree &tree, const Facts &facts, Builds &builds) {
  const std::vector<build::Script> scripts = build::scriptsOf(tree, facts);
  const std::vector<const SourceFile *> modules = unclaimedModules(tree, scripts);
  const std::vector<check::Step> steps = check::buildsOf(tree, facts).first;
  for (const SourceFile &file : tree.files()) {
    if (llvm::none_of(steps, [&](auto &step) { return step.origin.file == file.path; }) &&
        !namesLibrary(file, scripts))
      continue;
    const bool makesModule = llvm::any_of(modules, [&](const SourceFile *source) {
      return build::isUnder(source->path, llvm::sys::path::parent_path(file.path));
    });
    const StringRef other = build::isMakefile(file) ? "make" : "shell";
    builds.projects.push_back(
        json::Object{{"file", jsonText(file.path)},
                     {"kind", file.language == Language::CMake ? "cmake" : other},
                     {"name", ""},
                     {"makes_module", makesModule}});
    builds.makesModule |= makesModule;
  }
}

} // namespace

Expected<Builds> buildsOf(const Tree &tree, bool withFfi) {
  auto facts = readPython(tree);
  if (!facts)
    return facts.takeError();
  json::Array builds;
  auto add = [&](StringRef file, StringRef kind, StringRef name = "", StringRef arguments = "") {
    json::Value build = json::Object{{"file", jsonText(file)},
                                     {"kind", kind.str()},
                                     {"name", name.str()},
                                     {"arguments", arguments.str()}};
    if (!llvm::is_contained(builds, build))
      builds.push_back(std::move(build));
  };
  for (const Location &where : facts->places<build::Script>()) {
    const build::Script script = facts->at<build::Script>(where).front();
    for (const build::Target &target : script.targets)
      if (target.kind == Kind::Extension)
        add(script.path, "setup");
      else if (target.kind == Kind::Jit)
        add(script.path, "jit", target.name, target.jitArguments);
  }
  const std::vector<ffi::Module> modules = ffi::modulesOf(tree, *facts);
  for (const SourceFile &file : tree.files())
    if (withFfi && file.language == Language::Python &&
        !facts->at<ffi::Script>({file.path, 0}).empty() &&
        StringRef(file.text).contains("create_extension")) {
      add(file.path, "ffi");
      (*builds.back().getAsObject())["kernels"] = kernelsOf(modules, file);
    }
  Builds all{.makesModule = !builds.empty()};
  all.scripts = std::move(builds);
  addProjects(tree, *facts, all);
  return all;
}

json::Object sideSettings(const Tree &tree, Builds builds) {
  json::Object units;
  for (const Unit &unit : tree.units())
    if (json::isUTF8(unit.main->path))
      units[unit.main->path] =
          json::Object{{"torch", unit.usesTorch},
                       {"header", largestHeader(unit)},
                       {"files", json::Array(llvm::map_range(unit.files, [](auto *file) {
                          return jsonText(file->path);
                        }))}};
  // In a subfolder of a ported tree, the copied headers may lie above it.
  std::set<std::string> reachingOut;
  for (const SourceFile &file : tree.files())
    for (const Include &include : file.includes)
      if (include.header.starts_with("../") && !tree.resolve(include))
        reachingOut.insert((tree.root() / fs::path(file.path)).parent_path());
  return json::Object{{"builds", std::move(builds.scripts)},
                      {"projects", std::move(builds.projects)},
                      {"units", std::move(units)},
                      {"reaching_out", json::Array(llvm::map_range(reachingOut, jsonText))}};
}

json::Object runSettings(const VerifyOptions &options, const Tree &legacy, const Tree &ported,
                         const Probes &probes) {
  json::Array command;
  command.reserve(options.command.size());
  for (const std::string &word : options.command)
    command.push_back(jsonText(inCopy(word, command.empty(), legacy, ported)));
  auto absolute = [](const std::string &path) {
    std::error_code error;
    return jsonText(path.empty() ? "" : fs::absolute(path, error).string());
  };
  return json::Object{
      {"device", options.device == Device::Cpu ? "cpu" : "cuda"},
      {"command", std::move(command)},
      {"replay", absolute(options.replay)},
      {"recording", absolute(options.recording)},
      {"legacy_python", StringRef(options.legacyPython).contains('/')
                            ? absolute(options.legacyPython)
                            : jsonText(options.legacyPython)},
      {"installers", json::Array(check::Installers)},
      {"min_coverage", options.minCoverage},
      {"timeout", options.timeout},
      {"record_limit", options.recordLimit},
      {"edits", json::Array(probes.edits)},
      {"shared_edits", json::Array(probes.sharedEdits)},
      {"manual", json::Array(probes.manual)},
      {"probes", probes.count},
      {"device_probes", probes.mayRunOnDevice},
      {"old_warp_intrinsics",
       mentions(legacy, {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot"})},
      // A CharTensor held `char` until late 2017, and a tree from then on says so.
      {"signed_char", mentions(legacy, {"int8_t"})}};
}

} // namespace thcm::verification
