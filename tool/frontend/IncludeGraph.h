// Which header includes which. With PyTorch precompiled, a parse knows more names than the unit's
// own includes bring, and this tells the two apart.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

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

  /// `roots`, and all that they include here or in `other`.
  llvm::StringSet<> reach(std::vector<llvm::StringRef> roots,
                          const IncludeGraph *other = nullptr) const;
  /// What to include for the declarations in the file at `path`. Empty if nothing public has them.
  std::string publicHeaderFor(llvm::StringRef path) const;

  std::string encode() const;
  static IncludeGraph decode(llvm::StringRef text);

private:
  llvm::StringMap<std::vector<std::string>> included;
  /// The path of each header, by its name between angle brackets.
  llvm::StringMap<std::string> paths;
};

} // namespace thcm
