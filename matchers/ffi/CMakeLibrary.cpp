// Removes a CMake project that built nothing but what the ported build script now compiles.
#include "matchers/build/Commands.h"
#include "matchers/build/Retire.h"
#include "matchers/ffi/Kernels.h"

#include "llvm/Support/Path.h"

namespace thcm::ffi {
namespace {

using build::isUnder;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

bool isProjectFile(const SourceFile &file) { return filename(file.path) == "CMakeLists.txt"; }

bool isSuperseded(const Tree &tree, const SourceFile &project, ArrayRef<Module> modules) {
  auto isKernel = [&](const SourceFile *source) {
    return source->language == Language::Header || llvm::any_of(modules, [&](const Module &module) {
             return llvm::is_contained(module.kernels, source);
           });
  };
  auto isNested = [&](const SourceFile &other) {
    return &other != &project && isProjectFile(other) &&
           (isUnder(other.path, parent_path(project.path)) ||
            isUnder(project.path, parent_path(other.path)));
  };
  const std::vector<build::Target> targets = build::readCMake(tree, project).targets;
  return !targets.empty() && llvm::none_of(tree.files(), isNested) &&
         llvm::all_of(targets, [&](const build::Target &target) {
           const std::vector<const SourceFile *> sources = build::namedSources(tree, target);
           return !target.hasUnknownSources && !sources.empty() && llvm::all_of(sources, isKernel);
         });
}

/// A script is run from its own folder, or from one above it.
bool configures(const SourceFile &script, const build::Command &command, StringRef project) {
  if (filename(command.words[0]) != "cmake")
    return false;
  for (StringRef start = parent_path(script.path);; start = parent_path(start)) {
    const std::string folder = build::resolvePath(start, command.folder);
    for (StringRef word : llvm::drop_begin(command.words))
      if (word.consume_front("-S"); !word.empty() && build::resolvePath(folder, word) == project)
        return true;
    if (start.empty())
      return false;
  }
}

/// The commands that configure the project and build it. If nothing is left but those that make
/// and enter its folder, they go too.
std::vector<Range> commandsFor(const SourceFile &script, StringRef project) {
  std::vector<Range> own, all;
  bool follows = false, doesMore = false;
  for (const build::Command &command : build::commandsOf(script)) {
    if (command.words.empty())
      continue;
    const bool builds = command.words[0] == "make" || llvm::is_contained(command.words, "--build");
    follows = configures(script, command, project) || (follows && builds);
    if (follows)
      own.push_back(command.range);
    doesMore |= !follows && !llvm::is_contained({"cd", "mkdir"}, command.words[0]);
    all.push_back(command.range);
  }
  return doesMore || own.empty() ? own : all;
}

void propose(RuleContext &context) {
  const Tree &tree = context.tree();
  const std::vector<Module> modules = portableModules(context);
  for (const SourceFile &project : tree.files()) {
    if (modules.empty() || !isProjectFile(project) || !isSuperseded(tree, project, modules))
      continue;
    const StringRef folder = parent_path(project.path);
    Finding removal{.file = project.path, .moves = {{project.path}}};
    for (const SourceFile &file : tree.files()) {
      if (file.language == Language::CMake && &file != &project && isUnder(file.path, folder) &&
          StringRef(project.text).contains(filename(file.path)))
        removal.moves.push_back({file.path});
      if (file.language != Language::Shell || build::isOfCi(file) ||
          !StringRef(file.text).contains("cmake"))
        continue;
      if (const std::vector<Range> commands = commandsFor(file, folder); !commands.empty()) {
        Finding finding{.file = file.path, .range = commands.front()};
        build::retire(finding, file, commands, RetiredRemark);
        context.report(
            finding.exact("no longer runs CMake, as cpp_extension compiles the kernels"));
      }
    }
    context.report(removal.review("deleted, as its library's kernels are now part of the module; "
                                  "a program outside the tree can no longer link that library"));
  }
}

} // namespace

static Rule cmakeLibraryRule() {
  return {.name = "ffi/cmake-library",
          .phase = Phase::Module,
          .summary = "Deletes a CMake project that only built an ffi module's kernels on TH.",
          .why = "It links TH, so it cannot build. The ported build script compiles its sources. "
                 "The files that it included go too, and the commands that ran it.",
          .before = "cmake .\nmake\npython build.py",
          .after = "python build.py",
          .limits = "A project with another target or with subprojects stays, and "
                    "build/linked-th ports it.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{cmakeLibraryRule};

} // namespace thcm::ffi
