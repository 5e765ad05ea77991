#include "matchers/build/Edits.h"

#include "llvm/ADT/STLExtras.h"

namespace thcm::build {
namespace {

constexpr StringRef Blanks = " \t", Separators = " \t\r\n,;\\";

bool isGap(const SourceFile &file, Range between) {
  return file.slice(between).ltrim(Separators).empty();
}

Range withSeparator(const SourceFile &file, Range run) {
  StringRef before = file.slice({0, run.begin}), after = StringRef(file.text).substr(run.end);
  auto offsetOf = [&](const char *at) { return static_cast<unsigned>(at - file.text.data()); };
  bool isPython = file.language == Language::Python;

  // Outside Python's lists, a ';' separates only where no space follows: else it ends a command.
  StringRef rest = after.ltrim(Blanks);
  bool hasOwn = rest.consume_front(",") ||
                (!rest.starts_with("; ") && !rest.starts_with(";\n") && rest.consume_front(";"));
  rest = rest.ltrim(Blanks);
  Range first = file.lineAt(run.begin), last = file.lineAt(run.end - 1);
  bool startsLine = file.slice({first.begin, run.begin}).ltrim(Blanks).empty();
  StringRef tail = file.slice({offsetOf(rest.begin()), last.end}).rtrim("\r\n");
  bool continues = file.slice({0, first.begin}).rtrim("\r\n").ends_with("\\");
  if (startsLine && (tail == "\\" || (tail.empty() && !continues)))
    return {first.begin, last.end};

  bool isLast = tail.empty() || tail == "\\" || StringRef(")]\"';").contains(tail[0]);
  if (!isLast || (hasOwn && !tail.empty() && tail != "\\"))
    return {run.begin, offsetOf(rest.begin())};
  if (hasOwn)
    return {offsetOf(before.rtrim(Blanks).end()), offsetOf(rest.begin())};
  // The last item takes the separator before it, but never the line ending of a comment.
  StringRef kept = before.rtrim(Separators);
  if (startsLine && !kept.empty() && file.slice(file.lineAt(kept.size() - 1)).contains('#'))
    kept = isPython ? before : before.rtrim(Blanks);
  return {offsetOf(kept.end()), run.end};
}

} // namespace

bool areAdjacent(const SourceFile &file, ArrayRef<Word> words) {
  return llvm::all_of(llvm::zip(words, words.drop_front()), [&](const auto &pair) {
    return isGap(file, {std::get<0>(pair).item.end, std::get<1>(pair).item.begin});
  });
}

void removeItems(Finding &finding, const SourceFile &file, ArrayRef<Range> runs,
                 ArrayRef<Range> others) {
  unsigned done = 0;
  while (!runs.empty()) {
    Range run = runs.consume_front();
    while (!runs.empty() && isGap(file, {run.end, runs.front().begin}))
      run.end = runs.consume_front().end;
    Range cut = withSeparator(file, run);
    for (Range other : others)
      if (other.end <= run.begin && isGap(file, {other.end, run.begin}))
        cut.begin = std::max(cut.begin, std::min(run.begin, withSeparator(file, other).end));
    finding.remove({std::max(cut.begin, done), cut.end});
    done = cut.end;
  }
}

void editEchoes(const RuleContext &context, Finding &finding, ArrayRef<Word> words) {
  auto repeat = [&](const Word &word, const Echo &echo, const Edit &edit) {
    unsigned shift = echo.range.begin - (word.range.begin + echo.column);
    Range there{edit.range.begin + shift, edit.range.end + shift};
    // Several words may have one echo.
    if (word.range.contains(edit.range) && echo.range.contains(there) && !there.empty() &&
        !context.isEdited({finding.file, there.begin}) &&
        llvm::none_of(finding.edits, [&](const Edit &made) { return made.range.overlaps(there); }))
      finding.replace(there, edit.text);
  };
  for (const Word &word : words)
    for (const Echo &echo : word.echoes)
      for (const Edit &edit : std::vector(finding.edits))
        repeat(word, echo, edit);
}

void fill(Finding &finding, const Slot &slot, StringRef what) {
  for (auto [offset, text, follows] : slot) {
    if (size_t at = text.find('@'); at != std::string::npos)
      text.replace(at, 1, what);
    finding.insert(offset, text);
    if (follows)
      finding.edits.back().around = Range{follows, offset};
  }
}

std::string pythonString(const SourceFile &file, StringRef text) {
  char quote = llvm::count(file.text, '\'') > llvm::count(file.text, '"') ? '\'' : '"';
  std::string literal(1, quote);
  for (char c : text) {
    if (c == quote || c == '\\')
      literal += '\\';
    literal += c;
  }
  return literal + quote;
}

} // namespace thcm::build
