// A CMake target that links TH or THC, and whose sources now use ATen.
#include "matchers/build/CMakeCommands.h"
#include "matchers/build/Edits.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace thcm::build {
namespace {

constexpr StringRef Torch = "${TORCH_LIBRARIES}";

bool isTh(StringRef library) {
  static const llvm::Regex Name(
      R"re(^"?(THC?|\$\{THC?_[A-Za-z_]+\}|(.*/)?libTHC?\.so[.0-9]*)"?$)re");
  return Name.match(library);
}

bool anyCMakeMatches(const Tree &tree, StringRef pattern) {
  const llvm::Regex regex(pattern, llvm::Regex::IgnoreCase | llvm::Regex::Newline);
  return llvm::any_of(tree.files(), [&](const SourceFile &file) {
    return file.language == Language::CMake && regex.match(file.text);
  });
}

/// Whether `find_package(Torch)` would not find PyTorch, or the build needs more of Lua Torch.
bool isLuaTorch(const Tree &tree) {
  return anyCMakeMatches(tree, R"(^[^#]*(add_torch_|\$\{Torch_INSTALL|luaT|luarocks))") ||
         llvm::any_of(tree.files(), [](const SourceFile &file) {
           return llvm::sys::path::filename(file.path) == "FindTorch.cmake";
         });
}

/// The first of them becomes PyTorch's libraries, and the others go.
void relink(Finding &finding, const SourceFile &file, const Target &target) {
  bool isLinked = llvm::is_contained(target.libraries, Torch);
  StringRef name;
  for (const cmake::Command &command : cmake::commandsOf(file)) {
    if (command.range == target.range)
      name = file.slice(command.args[0]);
    if (command.name != "target_link_libraries" || command.args.empty() ||
        file.slice(command.args[0]) != name)
      continue;
    for (auto [before, arg] : llvm::zip(command.args, llvm::drop_begin(command.args))) {
      if (!isTh(file.slice(arg)))
        continue;
      if (!std::exchange(isLinked, true))
        finding.replace(arg, Torch);
      else
        finding.remove(
            {file.slice({before.end, arg.begin}).contains('#') ? arg.begin : before.end, arg.end});
    }
  }
}

/// The CMakeLists.txt of a folder and of those above it, from the top down.
std::vector<const SourceFile *> listsOver(const Tree &tree, StringRef folder) {
  std::vector<const SourceFile *> lists;
  for (;; folder = llvm::sys::path::parent_path(folder)) {
    if (const SourceFile *list = tree.find(resolvePath(folder, "CMakeLists.txt")))
      lists.insert(lists.begin(), list);
    if (folder.empty())
      return lists;
  }
}

bool hasCommand(const SourceFile &file, StringRef name, StringRef first = "") {
  return llvm::any_of(cmake::commandsOf(file), [&](const cmake::Command &command) {
    return command.name == name && !command.args.empty() &&
           (first.empty() || file.slice(command.args[0]) == first);
  });
}

/// Under the comments that head the file, such as its licence.
Edit asFirstCommand(const SourceFile &file, StringRef command) {
  const std::vector<cmake::Command> commands = cmake::commandsOf(file);
  const unsigned start = file.lineAt(commands.empty() ? 0 : commands[0].range.begin).begin;
  return {file.path, {start, start}, command.str() + "\n"};
}

/// With no C++, CMake passes over a .cpp source in silence.
void enableCxx(Finding &finding, const SourceFile &file, const cmake::Command &project) {
  auto has = [&](StringRef language) {
    return llvm::find_if(llvm::reverse(project.args),
                         [&](Range arg) { return file.slice(arg) == language; });
  };
  for (StringRef language : {"CXX", "C", "CUDA"})
    if (auto found = has(language); found != project.args.rend() && &*found != &project.args[0])
      return language == "CXX" ? void() : finding.insert(found->end, " CXX");
}

/// Takes out the search for TH, which stops CMake when it fails, and turns C++ on.
void prepareProject(RuleContext &context, const SourceFile &file) {
  static const llvm::Regex Headers(R"re(^"?\$\{THC?_INCLUDE[A-Z_]*\})re");
  auto isOfTh = [&](Range arg) { return Headers.match(file.slice(arg)); };
  for (const cmake::Command &command : cmake::commandsOf(file)) {
    if (command.args.empty())
      continue;
    Finding finding{.file = file.path, .range = command.range};
    const bool addsFolders = StringRef(command.name).ends_with("include_directories");
    if (command.name == "project") {
      enableCxx(finding, file, command);
    } else if ((command.name == "find_package" &&
                llvm::is_contained({"TH", "THC"}, file.slice(command.args[0]))) ||
               (addsFolders && llvm::all_of(command.args, isOfTh))) {
      removeItems(finding, file, command.range);
    } else if (addsFolders) {
      llvm::SmallVector<Range> folders;
      llvm::copy_if(command.args, std::back_inserter(folders), isOfTh);
      removeItems(finding, file, folders);
    }
    if (!finding.edits.empty())
      context.report(finding.review(command.name == "project" ? "the project now compiles C++ too"
                                                              : "no longer looks for TH"));
  }
}

void propose(RuleContext &context) {
  const Tree &tree = context.tree();
  std::vector<StringRef> ported;
  for (const Finding &finding : context.findings())
    if (finding.change == Change::Tensors && finding.isPorted())
      ported.emplace_back(tree.file(finding.file).path);
  for (const Unit &unit : tree.units())
    if (unit.usesTorch && !tree.holdsThc())
      ported.emplace_back(unit.main->path);
  if (ported.empty())
    return;
  llvm::SetVector<const SourceFile *> relinked;
  for (const Script &script : scriptsOf(context)) {
    const SourceFile &file = tree.file(script.path);
    const StringRef folder = folderOf(tree, script);
    std::vector<const SourceFile *> lists = listsOver(tree, folder);
    lists.push_back(&file);
    bool hasPackage =
        llvm::any_of(lists, [](auto *list) { return hasCommand(*list, "find_package", "Torch"); });
    for (const Target &target : script.targets) {
      if (llvm::none_of(target.libraries, isTh) ||
          llvm::none_of(ported, [&](StringRef path) { return isUnder(path, folder); }))
        continue;
      Finding finding{.file = script.path, .range = target.range};
      if (target.kind == Target::Kind::CMake && !isLuaTorch(tree))
        relink(finding, file, target);
      if (finding.edits.empty()) {
        context.report(finding.hazard(
            target.name + " links TH or THC, and its sources now use ATen; find PyTorch's CMake "
                          "package, and link ${TORCH_LIBRARIES} in their place"));
        continue;
      }
      // Under CMake's oldest policies, PyTorch's package gives no headers.
      if (!relinked.contains(lists[0]) && !hasCommand(*lists[0], "cmake_minimum_required"))
        finding.edits.push_back(asFirstCommand(*lists[0], "cmake_minimum_required(VERSION 3.18)"));
      relinked.insert_range(lists);
      if (!std::exchange(hasPackage, true))
        finding.insert(target.range.begin,
                       "find_package(Torch REQUIRED)\n" + file.indentAt(target.range.begin));
      context.report(finding.review(target.name + " now links PyTorch; give CMake "
                                                  "torch.utils.cmake_prefix_path as its "
                                                  "CMAKE_PREFIX_PATH"));
    }
  }
  for (const SourceFile *file : relinked)
    prepareProject(context, *file);
}

} // namespace

static Rule linkedThRule() {
  return {.name = "build/linked-th",
          .phase = Phase::Build,
          .summary = "Links PyTorch where a CMake target linked TH or THC.",
          .why = "Those libraries are gone, and the ported sources use ATen. PyTorch's CMake "
                 "package gives its headers and its libraries. The project also stops looking for "
                 "TH, and gets the C++ and the minimum version of CMake that the package needs.",
          .before = "add_library(layers ops.cpp)\ntarget_link_libraries(layers THC TH)",
          .after = "find_package(Torch REQUIRED)\nadd_library(layers ops.cpp)\n"
                   "target_link_libraries(layers ${TORCH_LIBRARIES})",
          .limits = "A build that uses Lua Torch's macros or install paths is only reported. How "
                    "it should find PyTorch is for its owner to say.",
          .propose = propose};
}

static const Registration Rules{linkedThRule};

} // namespace thcm::build
