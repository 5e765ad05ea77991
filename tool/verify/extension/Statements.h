// The statements of a file's functions, from its raw tokens: the places where a probe can go.
#pragma once

#include "matchers/core/Source.h"

namespace thcm::verification {

struct Statement {
  enum class Form {
    /// A function's signature, which counts as run when the function is entered.
    Entry,
    InBlock,
    /// The body of an `if`, an `else` or a loop, without braces.
    Branch,
  };

  Form form;
  /// Its first token, and the offset at which a probe goes.
  size_t first;
  unsigned probeAt;
  bool mayRunOnDevice;
};

struct Statements {
  std::vector<Statement> all;
  /// For each token, the innermost statement that holds it, or `None`.
  std::vector<int> owners;
};

Statements statementsOf(const SourceFile &file);

} // namespace thcm::verification
