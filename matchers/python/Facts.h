// What the interpreter's parser found in a Python file. Each fact is at the file's start.
// A build script's own fact is build::Script.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace thcm::python {

/// The file was wanted, and could not be parsed.
struct Unreadable {
  static constexpr llvm::StringRef Kind = "python-unreadable";

  unsigned line;
  std::string why;

  void fields(auto &visit) { visit(line, why); }
};

/// A call by a name that the tree's C++ gives to Python.
struct ExtensionCall {
  static constexpr llvm::StringRef Kind = "python-extension-call";

  std::string name;
  /// How many there are, up to any `*more`, and whether there is one.
  unsigned arguments;
  bool spreads;
  /// The arguments that are the calling function's own, with nothing done about their strides.
  std::vector<unsigned> unchecked;

  void fields(auto &visit) { visit(name, arguments, spreads, unchecked); }
};

} // namespace thcm::python
