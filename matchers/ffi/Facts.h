// What the reader found out about torch.utils.ffi in a Python file. Each fact is at the file's
// start.
#pragma once

#include "matchers/python/Facts.h"

namespace thcm::ffi {

inline bool mayUseFfi(const SourceFile &python) {
  StringRef text = python.text;
  return text.contains("torch.utils.ffi") || text.contains("torch.utils import ffi");
}

struct Macro {
  /// `value` is empty, or starts with "=".
  std::string name, value;
  /// Whether a machine without a GPU defines it too.
  bool onCpu;

  void fields(auto &visit) { visit(name, value, onCpu); }
};

/// A call of create_extension, as on a machine with a GPU. Paths are relative to the tree's root,
/// or absolute if they lead out of it.
struct Creation {
  /// Dotted, and relative to `folder`.
  std::string name;
  Range range;
  /// The one that the result is assigned to, if any.
  std::string variable;
  std::string folder;
  std::vector<std::string> headers, sources;
  /// The headers and sources on a machine without a GPU.
  std::vector<std::string> cpuFiles;
  bool withCuda;
  std::vector<Macro> macros;
  std::vector<std::string> includeDirs, libraryDirs, libraries, objects, compileArgs, linkArgs;
  /// The arguments that could not be worked out in full, or that the new build does not take.
  std::vector<std::string> lost;

  void fields(auto &visit) {
    visit(name, range, variable, folder, headers, sources, cpuFiles, withCuda, macros, includeDirs,
          libraryDirs, libraries, objects, compileArgs, linkArgs, lost);
  }
};

/// A file that imports torch.utils.ffi.
struct Script {
  static constexpr StringRef Kind = "ffi-script";

  /// The import, and whether it is the only one, at the top level and of one name.
  Range use;
  bool isImportAlone;
  /// Whether create_extension generated the file.
  bool isWrapper;
  /// Whether it is a setup.py too.
  bool callsSetup;
  /// After the comments and the docstring that it starts with.
  unsigned preambleEnd;
  std::vector<Creation> creations;
  /// The command lines that it runs.
  std::vector<std::string> commands;

  void fields(auto &visit) {
    visit(use, isImportAlone, isWrapper, callsSetup, preambleEnd, creations, commands);
  }
};

/// The call of `setup` in a tree that uses torch.utils.ffi.
struct Setup {
  static constexpr StringRef Kind = "ffi-setup";

  Range range;
  /// These make it build cpp_extension modules where it built cffi's.
  std::vector<python::TextEdit> edits;
  std::string obstacle;
  /// The string literals of these lists, each with its value.
  std::vector<python::TextEdit> requirements, packageData;

  void fields(auto &visit) { visit(range, edits, obstacle, requirements, packageData); }
};

} // namespace thcm::ffi
