#include "matchers/core/Edits.h"

#include "llvm/ADT/Sequence.h"

namespace thcm {
namespace {

/// At one offset, what closes comes before what opens, and the narrower closes first and opens
/// last.
auto sortKey(const Edit &edit, long order) {
  bool closes = edit.around && edit.range.begin == edit.around->end;
  long width = edit.around ? edit.around->end - edit.around->begin : LONG_MAX;
  return std::tuple(edit.range.begin, edit.range.end, !closes, closes ? width : -width,
                    closes ? -order : order);
}

} // namespace

std::vector<Edit> inOrder(std::vector<Edit> edits) {
  auto order = llvm::to_vector(llvm::seq(static_cast<long>(edits.size())));
  llvm::sort(order, [&](long a, long b) { return sortKey(edits[a], a) < sortKey(edits[b], b); });
  std::vector<Edit> sorted;
  sorted.reserve(edits.size());
  for (long index : order)
    sorted.push_back(std::move(edits[index]));
  return sorted;
}

std::string editedText(StringRef text, Range range, llvm::ArrayRef<Edit> edits) {
  std::string after;
  for (const Edit &edit : edits) {
    after += text.slice(range.begin, edit.range.begin);
    after += edit.text;
    range.begin = edit.range.end;
  }
  return after += text.slice(range.begin, range.end);
}

} // namespace thcm
