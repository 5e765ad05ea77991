// The words of a build file that pin a C++ standard.
#pragma once

#include "matchers/build/Script.h"

namespace thcm::build {

/// What the newest PyTorch's headers need.
constexpr unsigned TorchStandard = 20;
/// What the bundled runtime's headers need.
constexpr unsigned RuntimeStandard = 17;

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

} // namespace thcm::build
