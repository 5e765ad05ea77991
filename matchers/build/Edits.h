// Edits to the lists of a build file, whatever its language.
#pragma once

#include "matchers/build/Script.h"
#include "matchers/core/Finding.h"

namespace thcm::build {

/// From the first item of `words` to the last.
inline Range itemsOf(ArrayRef<Word> words) {
  return {words.front().item.begin, words.back().item.end};
}

/// Whether nothing but separators stands between the items, so that they can go together.
bool areAdjacent(const SourceFile &file, ArrayRef<Word> words);
/// Deletes runs of items of one list, given in order, with their separators and emptied lines.
/// Another rule may delete the `others`, each of which keeps the separator after it for that.
void removeItems(Finding &finding, const SourceFile &file, ArrayRef<Range> runs,
                 ArrayRef<Range> others = {});
/// Repeats each edit inside one of the `words` wherever the script looks for that word.
void editEchoes(const RuleContext &context, Finding &finding, ArrayRef<Word> words);
/// Adds `what` through a slot.
void fill(Finding &finding, const Slot &slot, StringRef what);
/// A Python string literal, in the quotes that `file` mostly uses.
std::string pythonString(const SourceFile &file, StringRef text);

} // namespace thcm::build
