// Follows the variables of CMake, make and the shell, to learn what the words in them are for.
#pragma once

#include "matchers/build/Script.h"

namespace thcm::build {

class Variables {
public:
  /// Adds the words that are put in `variable`, or those of a command if that is empty.
  void add(StringRef variable, bool appends, std::vector<Word> words);
  /// The lists, with the role that the use of each variable gives it.
  std::vector<WordList> lists() &&;

private:
  std::vector<std::pair<std::string, WordList>> definitions;
  llvm::StringMap<unsigned> groups;
};

/// The words in `range` of `file` between any of the `separators`.
std::vector<Word> splitWords(const SourceFile &file, Range range, StringRef separators);

} // namespace thcm::build
