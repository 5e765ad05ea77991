// What the interpreter's parser found in a Python file. Each fact is at the file's start.
// A build script's own fact is build::Script.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace thcm::python {

/// The file was wanted, and could not be parsed.
struct Unreadable {
  static constexpr llvm::StringRef Kind = "python-unreadable";

  unsigned line;
  std::string why;

  void fields(auto &visit) { visit(line, why); }
};

} // namespace thcm::python
