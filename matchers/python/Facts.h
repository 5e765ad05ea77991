// What the interpreter's parser found in a Python file. Each fact is at the file's start.
// A build script's own fact is build::Script.
#pragma once

#include "matchers/core/Finding.h"

namespace thcm::python {

struct TextEdit {
  Range range;
  std::string text;

  void fields(auto &visit) { visit(range, text); }
};

struct ProposedEdit : Edit {
  void fields(auto &visit) { visit(file, range, text, around, pieces); }
};

/// A finding of one of the rules in matchers/python/rules.
struct Proposal {
  static constexpr llvm::StringRef Kind = "python-proposal";

  std::string rule;
  Range range;
  Status status;
  std::string message;
  std::vector<ProposedEdit> edits;
  /// Lines, such as an import, that the file gets once if any finding that needs them is ported.
  std::vector<ProposedEdit> needs;

  void fields(auto &visit) { visit(rule, range, status, message, edits, needs); }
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
