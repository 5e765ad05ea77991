// From the text of a compiler's, a linker's or Python's error to its cause.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace thcm {

struct Diagnosis {
  /// The line that shows it.
  std::string error;
  /// Sentences. There is a rule that mends it, or else a fix.
  std::string cause, rule, fix;
};

/// The rows of errors.yaml, each with its example.
std::vector<Diagnosis> knownErrors();

/// One for each cause that the lines of `log` show, in their order.
std::vector<Diagnosis> diagnose(llvm::StringRef log);

/// Of a full dotted name that Python, PyTorch or NumPy has removed.
std::optional<Diagnosis> diagnosePythonName(llvm::StringRef name);

} // namespace thcm
