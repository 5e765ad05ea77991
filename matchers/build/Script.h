// What a build file says, in one shape for setup.py, CMake, make and the shell.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::build {

/// Where a script spells a word, or its part from `column` on, in order to look for it.
struct Echo {
  Range range;
  unsigned column;

  void fields(auto &visit) { visit(range, column); }
};

struct Word {
  std::string text;
  /// Where `text` is. It is empty if the file spells the word in another way, as with an escape.
  Range range;
  /// The element of its list that the word is, with its quotes or its `flags.append(...)`.
  Range item;
  /// The script's targets that it reaches, by index, where that is known.
  std::vector<unsigned> targets;
  std::vector<Echo> echoes;

  void fields(auto &visit) { visit(text, range, item, targets, echoes); }
};

/// What the words of a list are.
enum class Role {
  Flags,
  /// "14" or "c++14".
  Standard,
  /// "70" or "sm_70", for flags that embed machine code alone.
  Architectures,
  /// The same, with PTX unless they end in "-real", as in CMAKE_CUDA_ARCHITECTURES.
  PortableArchitectures,
  /// "7.0", "7.0+PTX" or "Volta", as in TORCH_CUDA_ARCH_LIST.
  TorchArchitectures,
};

struct WordList {
  Role role = Role::Flags;
  /// Lists that are gathered in one variable have the same number.
  unsigned group = 0;
  /// What goes between two items. Without one, the list can neither grow nor shrink.
  std::string separator;
  bool mayBeEmpty = false;
  std::vector<Word> words;
  /// The variable of CMake, make or the shell that gets the words, if one does.
  std::string variable;

  void fields(auto &visit) { visit(role, group, separator, mayBeEmpty, words, variable); }
};

struct Insertion {
  unsigned offset;
  /// "@" stands for what is added.
  std::string text;
  /// The start of the code that it is added to the end of, if any. Of insertions at one offset,
  /// the one for the shorter code comes first.
  unsigned follows = 0;

  void fields(auto &visit) { visit(offset, text, follows); }
};

/// How to add to one of a target's lists. It is empty if there is no safe way.
using Slot = std::vector<Insertion>;

struct Target {
  enum class Kind {
    /// CUDAExtension and CppExtension.
    Extension,
    /// load and load_inline.
    Jit,
    /// setuptools' own Extension.
    PlainExtension,
    CMake,
    /// All that a Makefile or a script compiles.
    Commands,
  };

  Kind kind;
  std::string name;
  Range range;
  /// Paths here are relative to the tree's root.
  std::vector<std::string> sources;
  bool hasUnknownSources = false, usesCuda = false;
  /// Whether it has include folders or flags that only running the script would tell.
  bool hasUnknownFolders = true;
  /// The -I, -D and -U flags of the host compiler and of nvcc.
  std::vector<std::string> hostFlags, deviceFlags;
  std::vector<std::string> libraries;
  Slot librarySlot;
  /// The include folders that only work from the script's own folder, as they are spelled.
  std::vector<std::string> relativeIncludes;
  Slot includeSlot;
  /// For nvcc's flags, and for those of both compilers.
  Slot deviceFlagSlot, flagSlot;
  /// For `verify`: a JIT call as JSON, if all that it needs is known. The root is "/tree" in it.
  std::string jitArguments;

  /// Whether torch.utils.cpp_extension writes the command lines.
  bool isBuiltByTorch() const { return kind == Kind::Extension || kind == Kind::Jit; }

  void fields(auto &visit) {
    visit(kind, name, range, sources, hasUnknownSources, usesCuda, hostFlags, deviceFlags,
          libraries, librarySlot, relativeIncludes, includeSlot, jitArguments, hasUnknownFolders,
          deviceFlagSlot, flagSlot);
  }
};

/// The `cuda=X` of a call of cpp_extension's include_paths or library_paths.
struct CudaArgument {
  Range range, value;

  void fields(auto &visit) { visit(range, value); }
};

/// For a Python file this is a fact, at its start.
struct Script {
  static constexpr StringRef Kind = "build-script";

  std::string path;
  std::vector<Target> targets;
  std::vector<WordList> lists;
  std::vector<CudaArgument> cudaArguments;
  /// The tests that stop the script because PyTorch is as new as it is.
  std::vector<Range> versionGates;
  /// Takes a whole import statement. `imported` has the names that need none.
  Slot importSlot;
  std::vector<std::string> imported;
  /// The names that the script gives values of its own.
  std::vector<std::string> assigned;

  void fields(auto &visit) {
    visit(path, targets, lists, cudaArguments, versionGates, importSlot, imported, assigned);
  }
};

/// Whether a Python file is worth reading as a build script.
bool mayBuild(const SourceFile &python);
/// Whether it holds compiler flags, and such a script imports it.
bool servesBuild(const Tree &tree, const SourceFile &python);

Script readCMake(const Tree &tree, const SourceFile &file);
Script readShell(const Tree &tree, const SourceFile &file);
/// Whether any file that is not C++ has its name.
bool isSpelledInScript(const Tree &tree, const SourceFile &source);
/// The scripts of a project's CI set other toolkits up, so no rule edits them.
bool isOfCi(const SourceFile &script);
/// Every other build file of the tree. The Python ones are those in `facts`.
std::vector<Script> scriptsOf(const Tree &tree, const Facts &facts);
/// The same, without the words and files that the phases before `Phase::Build` replace or delete.
std::vector<Script> scriptsOf(const RuleContext &context);

/// The folder that a script builds in. That of an included .cmake file is its project's.
StringRef folderOf(const Tree &tree, const Script &script);
bool isUnder(StringRef file, StringRef folder);
/// A path as seen from `folder`, relative to the root.
std::string resolvePath(StringRef folder, StringRef relative);

/// Whether a Python module of one of `scripts` links a library of this CMake project.
bool servesModule(const Script &project, ArrayRef<Script> scripts);
/// Whether the tree has none of the sources that the script's extensions name, in any folder.
bool lacksAllSources(const Tree &tree, const Script &script);

/// Whether no rule has ported any C++ or CUDA, so that the tree may well build as it is.
bool isCurrent(const RuleContext &context);

/// "N" for -DN=2, and nothing for another kind of flag.
StringRef macroDefinedBy(StringRef flag);

/// Whether the unit includes Thrust, CUB or libcu++ from the toolkit.
bool includesCccl(const Tree &tree, const Unit &unit);

/// The files that a target is known to give to a compiler.
std::vector<const SourceFile *> namedSources(const Tree &tree, const Target &target);
/// The same, and all the sources under the script's folder if some could not be told.
std::vector<const SourceFile *> possibleSources(const Tree &tree, const Script &script,
                                                const Target &target);

} // namespace thcm::build
