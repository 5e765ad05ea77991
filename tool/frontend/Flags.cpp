#include "tool/frontend/Flags.h"

#include "matchers/build/Script.h"
#include "matchers/ffi/Module.h"
#include "tool/support/Files.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace thcm {
namespace {

namespace fs = llvm::sys::fs;
namespace tooling = clang::tooling;

std::string absolute(StringRef path, StringRef base) {
  llvm::SmallString<128> full = path, real;
  llvm::sys::path::make_absolute(base, full);
  return (fs::real_path(full, real) ? full : real).str().str();
}

/// The other flags of a command are nvcc's or GCC's, and do not change what the code means.
std::vector<std::string> preprocessorFlags(const tooling::CompileCommand &command) {
  std::vector<std::string> flags;
  for (ArrayRef<std::string> words = command.CommandLine; !words.empty();) {
    StringRef word = words.consume_front();
    for (StringRef flag : {"-I", "-isystem", "-D", "-U"}) {
      if (!word.consume_front(flag))
        continue;
      word.consume_front("=");
      if (word.empty() && !words.empty())
        word = words.consume_front();
      bool isFolder = flag == "-I" || flag == "-isystem";
      flags.push_back(flag.str() + (isFolder ? absolute(word, command.Directory) : word.str()));
      break;
    }
  }
  return flags;
}

std::string findDatabase(const Tree &tree, StringRef buildDir) {
  constexpr StringRef Name = "compile_commands.json";
  if (!buildDir.empty())
    return joinPath(buildDir, Name);
  for (const std::string &folder : {tree.root(), joinPath(tree.root(), "build")})
    if (fs::exists(joinPath(folder, Name)))
      return joinPath(folder, Name);
  return "";
}

} // namespace

// The first target that names a file wins over those that only may build it.
void Flags::readBuildFiles(const Tree &tree, const Facts &facts) {
  built = builtSources(tree, facts);
  std::vector<build::Script> scripts = build::scriptsOf(tree, facts);
  auto add = [&](const std::string &path, ArrayRef<std::string> flags) {
    auto [entry, isNew] = fromBuildFiles.try_emplace(path);
    for (StringRef flag : isNew ? flags : ArrayRef<std::string>())
      if (!flag.consume_front("-I"))
        entry->second.push_back(flag.str());
      else if (!flag.starts_with("/"))
        entry->second.push_back("-I" + joinPath(tree.root(), flag));
  };
  for (const build::Script &script : scripts)
    for (const build::Target &target : script.targets)
      named.insert_range(target.sources);
  for (const ffi::Module &module : ffi::modulesOf(tree, facts)) {
    for (const SourceFile *main :
         llvm::concat<const SourceFile *const>(module.sources, module.kernels)) {
      add(main->path, module.preprocessorFlags(*main));
      otherMacros[main->path] = module.macroNames(*main);
    }
    add(module.bindings, {});
    otherMacros[module.bindings] = module.call.macroNames;
  }
  for (bool guess : {false, true})
    for (const build::Script &script : scripts)
      for (const build::Target &target : script.targets)
        if (target.kind != build::Target::Kind::Commands)
          for (const SourceFile *source : guess ? build::possibleSources(tree, script, target)
                                                : build::namedSources(tree, target))
            add(source->path,
                source->language == Language::Cuda ? target.deviceFlags : target.hostFlags);
}

Expected<Flags> Flags::load(const Tree &tree, const FlagOptions &options, const Facts &facts) {
  Flags flags;
  llvm::SmallString<128> here;
  if (std::error_code error = fs::current_path(here))
    return fail("cannot tell the current folder: " + error.message());
  for (const std::string &folder : options.includeDirs)
    flags.given.push_back("-I" + absolute(folder, here));
  for (const std::string &folder : options.treeIncludeDirs)
    flags.given.push_back("-I" + absolute(folder, tree.root()));
  for (const std::string &define : options.defines)
    flags.given.push_back("-D" + define);

  // THC's own build configures it in ways that the reference headers settle instead.
  if (!tree.holdsThc())
    flags.readBuildFiles(tree, facts);

  std::string path = findDatabase(tree, options.buildDir), problem;
  if (path.empty())
    return flags;
  std::unique_ptr<tooling::CompilationDatabase> database =
      tooling::JSONCompilationDatabase::loadFromFile(path, problem,
                                                     tooling::JSONCommandLineSyntax::Gnu);
  if (!database)
    return fail("cannot use '" + path + "': " + problem +
                "; configure with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or do without it");
  database = tooling::expandResponseFiles(std::move(database), llvm::vfs::getRealFileSystem());
  for (const SourceFile &file : tree.files())
    for (const auto &command : database->getCompileCommands(joinPath(tree.root(), file.path)))
      flags.fromDatabase.try_emplace(file.path, preprocessorFlags(command));
  return flags;
}

// The port renames a C source to .cpp, and it keeps its flags.
StringRef Flags::pathBefore(StringRef path) const {
  bool isKnown = fromDatabase.contains(path) || fromBuildFiles.contains(path);
  return !isKnown && path.ends_with(".cpp") ? path.drop_back(2) : path;
}

std::vector<std::string> Flags::of(const SourceFile &main) const {
  std::vector<std::string> flags = given;
  StringRef path = pathBefore(main.path);
  const auto &build = fromDatabase.contains(path) ? fromDatabase : fromBuildFiles;
  llvm::append_range(flags, build.lookup(path));
  return flags;
}

Built Flags::builtOf(const SourceFile &main) const {
  StringRef path = pathBefore(main.path);
  Built how = built.lookup(built.contains(main.path) ? StringRef(main.path) : path);
  if (fromDatabase.contains(path))
    how.certainty = std::max(how.certainty, Built::ByCommands);
  return how;
}

std::set<std::string> Flags::macrosOf(const SourceFile &main) const {
  std::vector<std::string> others = otherMacros.lookup(pathBefore(main.path));
  std::set<std::string> names(others.begin(), others.end());
  for (const std::string &flag : of(main))
    if (StringRef name = build::macroDefinedBy(flag); !name.empty())
      names.insert(name.str());
  return names;
}

} // namespace thcm
