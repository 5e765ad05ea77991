// What the interpreter's parser found in a Python file. Each fact is at the file's start.
// A build script's own fact is build::Script.
#pragma once

#include "matchers/core/Source.h"

namespace thcm::python {

/// Whether a file is worth reading for its autograd Functions.
bool mayDefineFunction(const SourceFile &python);

struct TextEdit {
  Range range;
  std::string text;

  void fields(auto &visit) { visit(range, text); }
};

/// An autograd Function whose `forward` is an instance method.
struct FunctionPort {
  static constexpr llvm::StringRef Kind = "python-function-port";

  std::string name;
  Range range;
  std::vector<TextEdit> edits;
  /// What may differ after the edits.
  std::vector<std::string> notes;
  /// Why there are no edits.
  std::string obstacle;

  void fields(auto &visit) { visit(name, range, edits, notes, obstacle); }
};

/// A call that is given the `.data` of the calling function's own tensors.
struct DataArguments {
  static constexpr llvm::StringRef Kind = "python-data-arguments";

  std::string callee;
  /// Each ".data".
  std::vector<Range> suffixes;

  void fields(auto &visit) { visit(callee, suffixes); }
};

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
