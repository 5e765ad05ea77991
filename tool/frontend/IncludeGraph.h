// Which header includes which. With PyTorch precompiled, a parse knows more names than the unit's
// own includes bring, and this tells the two apart.
#pragma once

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace clang {
class FileEntryRef;
class Preprocessor;
} // namespace clang

namespace thcm {

class IncludeGraph {
public:
  /// The includer of what the compiler reads by itself, such as nvcc's cuda_runtime.h.
  static constexpr llvm::StringRef Implicit = "<implicit>";
  static std::string pathOf(clang::FileEntryRef file);

  /// Adds each `#include` that the preprocessor reads from now on.
  void record(clang::Preprocessor &preprocessor);

  struct Reach {
    const IncludeGraph *graph;
    llvm::BitVector files;

    bool contains(llvm::StringRef path) const;
  };

  /// `roots`, and all that they include.
  Reach reach(llvm::ArrayRef<llvm::StringRef> roots) const;
  /// What to include for the declarations in the file at `path`. Empty if nothing public has them.
  std::string publicHeaderFor(llvm::StringRef path) const;

  std::string encode() const;
  static IncludeGraph decode(llvm::StringRef text);

private:
  struct File {
    std::string path;
    std::vector<unsigned> includes;
  };

  unsigned numberOf(llvm::StringRef path);

  std::vector<File> files;
  /// The place of each in `files`: by its path, and by its name between angle brackets.
  llvm::StringMap<unsigned> numbers, byName;
};

} // namespace thcm
