#include "tool/check/Steps.h"

#include "matchers/build/Commands.h"
#include "matchers/ffi/Module.h"
#include "tool/plan/MissingSources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace thcm::check {
namespace {

namespace path = llvm::sys::path;
using build::Script;
using build::Target;

bool has(const SourceFile &file, StringRef text) { return StringRef(file.text).contains(text); }

/// Whether it compiles a source of the tree by itself, or makes a library.
bool compiles(const SourceFile &file, const Script &script) {
  if (file.path.ends_with(".mk") || file.language != Language::Shell)
    return false;
  return llvm::any_of(build::commandsOf(file), [&](const build::Command &command) {
    return !command.words.empty() &&
           (StringRef(command.words[0]).contains_insensitive("nvcc") ||
            !script.targets.front().sources.empty()) &&
           llvm::any_of(command.words, [](StringRef word) { return word == "-c" || word == "-o"; });
  });
}

/// The top of a CMake project that serves PyTorch, and that no setup script runs by itself.
bool isOwnCMakeProject(const Tree &tree, const Script &project, ArrayRef<Script> scripts) {
  const SourceFile &file = tree.file(project.path);
  if (path::filename(file.path) != "CMakeLists.txt")
    return false;
  const StringRef folder = path::parent_path(file.path);
  bool usesTorch = false;
  for (const SourceFile &other : tree.files()) {
    const bool isAbove = build::isUnder(file.path, path::parent_path(other.path));
    const StringRef name = path::filename(other.path);
    if (isAbove && ((name == "CMakeLists.txt" && &other != &file) ||
                    (name == "setup.py" && StringRef(other.text).contains_insensitive("cmake"))))
      return false;
    usesTorch |= other.language == Language::CMake && build::isUnder(other.path, folder) &&
                 StringRef(other.text).contains_insensitive("torch");
  }
  return usesTorch || build::servesModule(project, scripts);
}

bool setsUpModules(const SourceFile &file) {
  static const llvm::Regex Call("(^|[^A-Za-z0-9_])setup *\\(");
  if (file.language != Language::Python)
    return false;
  const bool runsCffi = has(file, "cffi") && has(file, ".set_source(") && has(file, ".compile(");
  return runsCffi || (has(file, "ext_modules") &&
                      (has(file, "setuptools") || has(file, "distutils")) && Call.match(file.text));
}

StringRef leafOf(StringRef module) { return module.substr(module.rfind('.') + 1); }

} // namespace

Builds buildsOf(const Tree &tree, const Facts &facts) {
  Builds builds;
  auto add = [](std::vector<Step> &steps, const SourceFile &file, std::vector<std::string> command,
                unsigned offset = 0) {
    steps.push_back({{file.path, offset}, "building " + file.path, std::move(command)});
  };
  std::set<std::string> calls;
  const std::vector<Script> all = build::scriptsOf(tree, facts);
  for (const Script &script : all) {
    const SourceFile &file = tree.file(script.path);
    const std::string name = path::filename(file.path).str();
    if (isUnused(tree, facts, script))
      builds.unused.insert(script.path);
    else if (compiles(file, script))
      add(builds.first, file,
          build::isMakefile(file) ? std::vector<std::string>{"make", "-f", name}
                                  : std::vector<std::string>{"bash", "-e", "./" + name});
    else if (isOwnCMakeProject(tree, script, all))
      add(builds.first, file, {Harness.str(), "cmake"});
    for (const Target &target : script.targets) {
      if (target.kind != Target::Kind::CMake && !target.name.empty() &&
          target.kind != Target::Kind::Jit)
        builds.modules.insert(leafOf(target.name).str());
      if (target.kind == Target::Kind::Jit && !target.jitArguments.empty() &&
          calls.insert(target.jitArguments).second)
        add(builds.second, file, {Harness.str(), "jit", target.jitArguments}, target.range.begin);
    }
  }
  llvm::SetVector<const SourceFile *> scripts;
  for (const ffi::Module &module : ffi::modulesOf(tree, facts))
    scripts.insert(module.script);
  for (const SourceFile &file : tree.files())
    if ((setsUpModules(file) || scripts.contains(&file)) && !builds.unused.contains(file.path))
      add(builds.second, file,
          {Harness.str(), "setup_script", "./" + path::filename(file.path).str()});
  return builds;
}

std::vector<const SourceFile *> importersOf(const Tree &tree,
                                            const std::set<std::string> &modules) {
  std::vector<std::string> names;
  names.reserve(modules.size());
  for (const std::string &module : modules)
    names.push_back(llvm::Regex::escape(module));
  const llvm::Regex import("^[ \t]*(from|import) ([^#]*[ .,(])?(" + llvm::join(names, "|") +
                               ")([^A-Za-z0-9_]|$)",
                           llvm::Regex::Newline);
  static const llvm::Regex Program(
      "(^|/)(tests?|examples?|demos?|tools|scripts|benchmarks?)/|(^|/|_)(test|check|gradcheck|"
      "demo|example|bench|train|eval|hubconf|main|run|use)[^/]*$");
  static const llvm::Regex Jit("(^|[^A-Za-z0-9_.]|cpp_extension\\.)load(_inline)? *\\(");
  std::vector<const SourceFile *> found;
  for (const SourceFile &file : tree.files())
    if (file.language == Language::Python && !setsUpModules(file) && !Program.match(file.path) &&
        ((!names.empty() && import.match(file.text)) ||
         (has(file, "cpp_extension") && Jit.match(file.text))))
      found.push_back(&file);
  return found;
}

} // namespace thcm::check
