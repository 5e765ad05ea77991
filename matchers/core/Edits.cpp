#include "matchers/core/Edits.h"

#include "llvm/ADT/DenseSet.h"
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

bool isCollage(const Edit &edit) { return !edit.pieces.empty(); }

/// Whether `edit` is part of the code in `range`. An insertion at its edge may be the outer code's.
bool isInside(const Edit &edit, Range range) {
  bool isAtEdge = edit.range.begin == range.end || edit.range.end == range.begin;
  return range.contains(edit.range) &&
         (!isAtEdge || (!isCollage(edit) && range.contains(edit.around.value_or(edit.range))));
}

/// Whether `edit` goes with the code that `collage` replaces, and does not stand around it.
bool isCovered(const Edit &edit, const Edit &collage) {
  return &edit != &collage && isInside(edit, collage.range) &&
         (collage.range.overlaps(edit.range) || (edit.around && edit.around != collage.range));
}

llvm::ArrayRef<Edit> startingIn(llvm::ArrayRef<Edit> edits, Range range) {
  return {llvm::partition_point(edits,
                                [&](const Edit &edit) { return edit.range.begin < range.begin; }),
          llvm::partition_point(edits,
                                [&](const Edit &edit) { return edit.range.begin <= range.end; })};
}

std::string spliced(StringRef text, Range range, llvm::ArrayRef<Edit> edits) {
  std::string after;
  for (const Edit &edit : edits) {
    after += text.slice(range.begin, edit.range.begin);
    after += edit.text;
    range.begin = edit.range.end;
  }
  return after += text.slice(range.begin, range.end);
}

/// The plain edits that `all` come to, in the code at `source` or else everywhere.
std::vector<Edit> flattened(StringRef text, llvm::ArrayRef<Edit> all, std::optional<Range> source) {
  std::vector<const Edit *> chosen;
  for (const Edit &edit : source ? startingIn(all, *source) : all)
    if (!source || isInside(edit, *source))
      chosen.push_back(&edit);
  llvm::DenseSet<const Edit *> covered;
  for (const Edit *collage : chosen)
    if (isCollage(*collage) && !collage->range.empty() && !covered.contains(collage))
      for (const Edit &edit : startingIn(all, collage->range))
        if (isCovered(edit, *collage))
          covered.insert(&edit);
  std::vector<Edit> plain;
  for (const Edit *edit : chosen) {
    if (covered.contains(edit))
      continue;
    Edit &written = plain.emplace_back(edit->file, edit->range, edit->text, edit->around);
    for (const Piece &piece : edit->pieces) {
      written.text += piece.text;
      if (!piece.source.empty())
        written.text += spliced(text, piece.source, flattened(text, all, piece.source));
    }
  }
  return plain;
}

} // namespace

std::vector<Edit> withoutCollages(StringRef text, llvm::ArrayRef<Edit> edits) {
  return flattened(text, edits, std::nullopt);
}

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
  return spliced(text, range, withoutCollages(text, edits));
}

} // namespace thcm
