#include "tool/output/Patch.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm {
namespace {

constexpr size_t Context = 3;

using Lines = std::vector<StringRef>;

/// Each with its line ending, if it has one.
Lines linesOf(StringRef text) {
  Lines lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

/// Lines [oldBegin, oldEnd) become lines [newBegin, newEnd).
struct Block {
  size_t oldBegin, oldEnd, newBegin, newEnd;
};

size_t lineHolding(const Lines &lines, const char *byte) {
  return llvm::partition_point(
             lines, [&](StringRef line) { return line.end() <= byte && line.ends_with("\n"); }) -
         lines.begin();
}

/// The edits say which lines change, so no diff algorithm is needed.
std::vector<Block> blocksOf(const FileChange &change, StringRef before, const Lines &oldLines,
                            const Lines &newLines) {
  std::vector<Block> blocks;
  long growth = 0;
  for (const Edit &edit : change.edits) {
    const char *newText = change.after.data() + edit.range.begin + growth;
    growth += static_cast<long>(edit.text.size()) - (edit.range.end - edit.range.begin);
    Block block{
        lineHolding(oldLines, before.begin() + edit.range.begin),
        std::min(lineHolding(oldLines, before.begin() + edit.range.end) + 1, oldLines.size()),
        lineHolding(newLines, newText),
        std::min(lineHolding(newLines, newText + edit.text.size()) + 1, newLines.size())};
    if (blocks.empty() || block.oldBegin > blocks.back().oldEnd)
      blocks.push_back(block);
    blocks.back().oldEnd = block.oldEnd;
    blocks.back().newEnd = block.newEnd;
  }
  for (auto &[oldBegin, oldEnd, newBegin, newEnd] : blocks) {
    while (oldBegin < oldEnd && newBegin < newEnd && oldLines[oldEnd - 1] == newLines[newEnd - 1])
      --oldEnd, --newEnd;
    while (oldBegin < oldEnd && newBegin < newEnd && oldLines[oldBegin] == newLines[newBegin])
      ++oldBegin, ++newBegin;
  }
  std::erase_if(blocks, [](Block b) { return b.oldBegin == b.oldEnd && b.newBegin == b.newEnd; });
  return blocks;
}

void printLines(llvm::raw_ostream &out, char sign, const Lines &lines, size_t begin, size_t end) {
  auto color = sign == '+' ? llvm::raw_ostream::GREEN : llvm::raw_ostream::RED;
  for (StringRef line : ArrayRef(lines).slice(begin, end - begin)) {
    if (sign != ' ')
      out.changeColor(color);
    out << sign << line;
    out.resetColor();
    if (!line.ends_with("\n"))
      out << "\n\\ No newline at end of file\n";
  }
}

void printHunk(llvm::raw_ostream &out, ArrayRef<Block> blocks, const Lines &oldLines,
               const Lines &newLines) {
  size_t before = std::min(Context, blocks.front().oldBegin);
  size_t after = std::min(Context, oldLines.size() - blocks.back().oldEnd);
  auto extent = [&](size_t begin, size_t end) {
    size_t count = end - begin + before + after;
    return std::to_string(begin - before + (count > 0)) + "," + std::to_string(count);
  };
  out << "@@ -" << extent(blocks.front().oldBegin, blocks.back().oldEnd) << " +"
      << extent(blocks.front().newBegin, blocks.back().newEnd) << " @@\n";
  size_t line = blocks.front().oldBegin - before;
  for (const Block &block : blocks) {
    printLines(out, ' ', oldLines, line, block.oldBegin);
    printLines(out, '-', oldLines, block.oldBegin, block.oldEnd);
    printLines(out, '+', newLines, block.newBegin, block.newEnd);
    line = block.oldEnd;
  }
  printLines(out, ' ', oldLines, line, line + after);
}

/// As git writes a path: in C quotes if it has to be, and ended by a tab if it has a space.
std::string quoted(const std::string &path) {
  auto isPlain = [](char c) { return llvm::isPrint(c) && c != '"' && c != '\\'; };
  if (llvm::all_of(path, isPlain))
    return path + (StringRef(path).contains(' ') ? "\t" : "");
  std::string escaped;
  llvm::raw_string_ostream(escaped).write_escaped(path);
  return '"' + escaped + '"';
}

void printCreation(llvm::raw_ostream &out, const std::string &path, StringRef text) {
  // A hunk must have a line, so an empty file is one empty line with no ending.
  Lines lines = text.empty() ? Lines{""} : linesOf(text);
  out << "--- /dev/null\n+++ " << quoted("b/" + path) << "\n";
  printHunk(out, Block{0, 0, 0, lines.size()}, {}, lines);
}

void printDeletion(llvm::raw_ostream &out, const std::string &path, StringRef text) {
  Lines lines = linesOf(text);
  out << "--- " << quoted("a/" + path) << "\n+++ /dev/null\n";
  printHunk(out, Block{0, lines.size(), 0, 0}, lines, {});
}

void printEdits(llvm::raw_ostream &out, const std::string &path, const FileChange &change) {
  StringRef before = change.before->text;
  if (before == change.after)
    return;
  out << "--- " << quoted("a/" + path) << "\n+++ " << quoted("b/" + path) << "\n";
  Lines oldLines = linesOf(before), newLines = linesOf(change.after);
  std::vector<Block> blocks = blocksOf(change, before, oldLines, newLines);
  for (ArrayRef<Block> rest = blocks; !rest.empty();) {
    size_t count = 1;
    while (count < rest.size() && rest[count].oldBegin - rest[count - 1].oldEnd <= 2 * Context)
      ++count;
    printHunk(out, rest.take_front(count), oldLines, newLines);
    rest = rest.drop_front(count);
  }
}

} // namespace

void printPatch(const Plan &plan, llvm::raw_ostream &out) {
  // The user's own files come first: they are what there is to review.
  for (const auto &[path, change] : plan)
    if (change.before && !change.isDeleted && change.movedTo.empty())
      printEdits(out, path, change);
  for (const auto &[path, change] : plan)
    if (!change.movedTo.empty()) {
      printCreation(out, change.movedTo, change.before->text);
      printEdits(out, change.movedTo, change);
    }
  for (const auto &[path, change] : plan)
    if (!change.before)
      printCreation(out, path, change.after);
  for (const auto &[path, change] : plan)
    if ((change.isDeleted || !change.movedTo.empty()) && !change.before->text.empty())
      printDeletion(out, path, change.before->text);
}

} // namespace thcm
