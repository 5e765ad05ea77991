// YAML as a value that remembers where each node is, so that an edit leaves every other byte alone.
#pragma once

#include "matchers/core/Source.h"

#include "llvm/ADT/ArrayRef.h"

namespace thcm {

struct Yaml {
  enum Kind { Scalar, List, Map } kind = Scalar;
  /// Set in the children of a map.
  std::string key;
  std::string text;
  std::vector<Yaml> children;
  /// From the key, if there is one, to the end of the value.
  Range range;

  const Yaml *find(StringRef name) const;
  /// The scalar under `name`, or nothing.
  StringRef get(StringRef name) const;
  /// The scalars of a list. A scalar counts as a list of one.
  std::vector<std::string> words() const;
};

/// Something in a file that could not be read.
struct Fault {
  const SourceFile *file;
  unsigned offset;
  std::string cause;
  /// The block or entry around it.
  Range extent;
};

/// Reads part of a file as one document.
std::optional<Yaml> readYaml(const SourceFile &file, Range range, std::vector<Fault> &faults);

/// The maps of a file that is one long list. Each is read alone, so that a fault costs only one.
std::vector<Yaml> readEntries(const SourceFile &file, std::vector<Fault> &faults);

} // namespace thcm
