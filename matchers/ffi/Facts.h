// What the reader found out about torch.utils.ffi in a Python file. Each fact is at the file's
// start.
#pragma once

#include "matchers/build/Script.h"
#include "matchers/python/Facts.h"

namespace thcm::ffi {

inline bool mayUseFfi(const SourceFile &python) {
  StringRef text = python.text;
  return text.contains("torch.utils.ffi") || text.contains("torch.utils import ffi");
}

struct Macro {
  /// `value` is empty, or starts with "=".
  std::string name, value;
  /// Whether it is defined without the CUDA part too.
  bool onCpu;

  void fields(auto &visit) { visit(name, value, onCpu); }
};

/// The files that a script lists under one condition.
struct Part {
  /// "with_cuda", or one from its first file.
  std::string name;
  /// Headers, sources and objects.
  std::vector<std::string> files;
  /// Whether the module needs CUDA only with this part.
  bool isCuda;
  /// The condition, in Python. With none, the script passes its outcome under the part's name.
  std::string test;

  void fields(auto &visit) { visit(name, files, isCuda, test); }
};

/// A list of macros, flags, folders or libraries that the script goes on computing, because it
/// depends on a condition or on something that only running the script could tell.
struct Computed {
  std::string keyword;
  /// The strings that it is known to hold at times.
  std::vector<std::string> words;
  /// What some of its flags are.
  bool hasStandard, hasObjects, hasRelativeFolder;

  void fields(auto &visit) { visit(keyword, words, hasStandard, hasObjects, hasRelativeFolder); }
};

/// A module that a script has create_extension build. Paths are relative to the tree's root, or
/// absolute if they lead out of it.
struct Creation {
  /// Dotted, and relative to `folder`.
  std::string name;
  /// The call that is made on Linux with a GPU.
  Range range;
  /// Each call that may create it, with the arguments that its part and computed lists now take.
  std::vector<python::TextEdit> calls;
  /// The one that the result is assigned to, if any.
  std::string variable;
  std::string folder;
  /// These hold whatever the script may list, under any condition.
  std::vector<std::string> headers, sources, objects, includeDirs, libraryDirs, libraries;
  std::vector<Part> parts;
  bool withCuda;
  /// These are as on Linux with a GPU.
  std::vector<Macro> macros;
  std::vector<std::string> compileArgs, linkArgs;
  /// Every macro that it may define.
  std::vector<std::string> macroNames;
  std::vector<Computed> computed;
  /// The folders and libraries that are in the computed lists.
  std::vector<std::string> passedOn;
  /// The arguments that could not be worked out in full, or that the new build does not take.
  std::vector<std::string> lost;

  void fields(auto &visit) {
    visit(name, range, calls, variable, folder, headers, sources, objects, includeDirs, libraryDirs,
          libraries, parts, withCuda, macros, compileArgs, linkArgs, macroNames, computed, passedOn,
          lost);
  }
};

/// A file that imports torch.utils.ffi.
struct Script {
  static constexpr StringRef Kind = "ffi-script";

  /// The import.
  Range use;
  /// Whether create_extension generated the file.
  bool isWrapper;
  /// Whether it is a setup.py too.
  bool callsSetup;
  /// Whether it is edited, and not written anew: a setup.py, or one that goes on computing.
  bool stays;
  /// For one that stays, these take out what nothing needs any more, and replace `build()`.
  std::vector<python::TextEdit> edits;
  /// Where its first imports end, and the modules among them.
  unsigned importsEnd;
  std::vector<std::string> imported;
  /// After the comments and the docstring that it starts with.
  unsigned preambleEnd;
  std::vector<Creation> creations;
  /// The command lines that it runs, and its port does not.
  std::vector<std::string> commands;

  void fields(auto &visit) {
    visit(use, isWrapper, callsSetup, stays, edits, importsEnd, imported, preambleEnd, creations,
          commands);
  }
};

/// The call of `setup` in a tree that uses torch.utils.ffi.
struct Setup {
  static constexpr StringRef Kind = "ffi-setup";

  Range range;
  /// These make it build cpp_extension modules where it built cffi's.
  std::vector<python::TextEdit> edits;
  /// Takes the statements that they need before them, unless the file is the ffi script itself.
  build::Slot importSlot;
  /// Whether they call run_path.
  bool runsScripts;
  std::string obstacle;
  /// The string literals of these lists, each with its value.
  std::vector<python::TextEdit> requirements, packageData;

  void fields(auto &visit) {
    visit(range, edits, importSlot, runsScripts, obstacle, requirements, packageData);
  }
};

} // namespace thcm::ffi
