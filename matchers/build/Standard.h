// The words of a build file that pin a C++ standard.
#pragma once

#include "matchers/build/Script.h"

namespace thcm::build {

/// What the newest PyTorch's headers need.
constexpr unsigned TorchStandard = 20;
/// What the bundled runtime's headers need.
constexpr unsigned RuntimeStandard = 17;

/// Whether the oldest PyTorch that the port serves compiles extensions as C++14.
inline bool defaultsToCxx14(Baseline baseline) { return baseline.torch < 201; }
/// The items of a Python list that give such a PyTorch C++17, and leave a later one its own choice.
constexpr StringRef Cxx17IfOld = R"(*(["-std=c++17"] if torch.__version__ < "2.1" else []))";

/// What a pin is raised to. The nvcc of an older PyTorch has no C++20.
inline unsigned standardFor(Baseline baseline) {
  return baseline.torch < Baseline::Today ? RuntimeStandard : TorchStandard;
}

struct Pin {
  /// The flag. The version is in its last word.
  ArrayRef<Word> words;
  unsigned version;
  /// Of the version's two characters in that word.
  unsigned column;
  /// Whether the words hold nothing else, and ask for no GNU extensions.
  bool isPlain;

  Range digits() const {
    return {words.back().range.begin + column, words.back().range.begin + column + 2};
  }
};

std::vector<Pin> pinsIn(const WordList &list);
/// The latest standard that a pin gives the source, or 0.
unsigned pinnedStandard(const Tree &tree, ArrayRef<Script> scripts, const SourceFile &source);

} // namespace thcm::build
