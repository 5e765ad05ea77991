#include "tool/plan/Leftovers.h"

#include "matchers/core/Syntax.h"

#include "llvm/Support/Regex.h"

namespace thcm {
namespace {

/// Code that does nothing.
struct Dead {
  Language language;
  StringRef pattern;
  /// The part of the pattern that goes.
  size_t group;
};

#define EMPTIED_ARGUMENT                                                                           \
  "(extra_(compile_args|cflags|cuda_cflags)|(install|setup)_requires) *= *\\[[ \t\r\n]*\\]"

constexpr Dead DeadForms[] = {
    {Language::Python, "[(,](([ \t\r]*(#[^\n]*)?\n)+)[ \t]*(" EMPTIED_ARGUMENT ",?)[ \t\r]*\n", 4},
    {Language::Python, "[^\n \t](, *" EMPTIED_ARGUMENT ") *[,)]", 1},
    {Language::Python, "\n([ \t]*# *(Require|Need)s? cffi[^\n]*\n)", 1},
    {Language::CMake, "(^|\n)[ \t]*(set *\\( *([A-Z_]+) +\"? *\\$\\{\\3\\} *\"? *\\))", 2},
    {Language::CMake, "(^|\n)[ \t]*(list *\\( *APPEND +[A-Z_]+( +\"\")? *\\))", 2},
    {Language::CMake, "(^|\n)[ \t]*(add_(definitions|compile_options) *\\( *\\))", 2},
    {Language::CMake,
     "(^|\n)[ \t]*(if *\\([^\n]*\\)[ \t\r\n]*(else *\\([^\n]*\\)[ \t\r\n]*)?endif *\\([^\n)]*\\))",
     2},
    {Language::Shell, "(^|\n)([A-Z_]+ +\\+= *)\r?\n", 2}};

std::optional<Edit> deadCodeIn(const FileChange &change) {
  const SourceFile after("", change.after, Language::Shell);
  const std::vector<Range> spans = change.spans();
  for (const auto &[language, pattern, group] : DeadForms) {
    if (language != change.before->language)
      continue;
    const llvm::Regex form(pattern, llvm::Regex::IgnoreCase);
    llvm::SmallVector<StringRef> parts;
    for (StringRef rest = after.text; form.match(rest, &parts);) {
      const Range code = after.rangeOf(parts[group]);
      if (llvm::any_of(
              spans, [&](Range span) { return span.begin > code.begin && span.begin <= code.end; }))
        return Edit{.range = parts[group].ends_with("\n") ? code : withOwnLines(after, code)};
      rest = StringRef(after.text).substr(code.end);
    }
  }
  return std::nullopt;
}

/// A comment that stood alone above a declaration or a statement that is gone.
std::vector<Edit> orphanedCommentsIn(const FileChange &change) {
  const SourceFile after("", change.after, Language::Shell);
  auto textAt = [&](unsigned offset) { return after.slice(after.lineAt(offset)).trim(); };
  const std::vector<Range> spans = change.spans();
  std::vector<Edit> edits;
  for (auto [edit, span] : llvm::zip(change.edits, spans)) {
    if (!span.empty() || !change.before->slice(edit.range).rtrim().ends_with(";") ||
        after.lineAt(span.begin).begin != span.begin || !textAt(span.begin).empty())
      continue;
    unsigned first = span.begin;
    while (first > after.lineAt(0).begin && textAt(first - 1).starts_with("//"))
      first = after.lineAt(first - 1).begin;
    // At the top of a file it may be a licence, and one that ends as code does is code.
    if (first < span.begin && first > after.lineAt(0).begin && textAt(first - 1).empty() &&
        !textAt(span.begin - 1).ends_with(";") &&
        (edits.empty() || edits.back().range.end <= first))
      edits.push_back({.range = {first, span.begin}});
  }
  return edits;
}

/// Where whole lines went from between blank ones, the shorter run of those goes too.
std::vector<Edit> doubledBlanksIn(const FileChange &change) {
  const SourceFile after("", change.after, Language::Shell);
  auto isBlank = [&](Range line) { return !line.empty() && after.slice(line).trim().empty(); };
  const std::vector<Range> spans = change.spans();
  std::vector<Edit> edits;
  unsigned done = 0;
  for (auto [edit, span] : llvm::zip(change.edits, spans)) {
    if (!span.empty() || edit.range.empty() || span.begin < done ||
        after.lineAt(span.begin).begin != span.begin)
      continue;
    const unsigned top = after.lineAt(0).begin;
    unsigned above = span.begin, below = span.begin;
    while (above > std::max(top, done) && isBlank(after.lineAt(above - 1)) &&
           isBlank(after.lineAt(below))) {
      above = after.lineAt(above - 1).begin;
      below = after.lineAt(below).end;
    }
    // Nor does a file start or end with what separated the code that went.
    while (span.begin == top && isBlank(after.lineAt(below)))
      below = after.lineAt(below).end;
    while (below == after.text.size() && above > std::max(top, done) &&
           isBlank(after.lineAt(above - 1)))
      above = after.lineAt(above - 1).begin;
    const Range gone{below == after.text.size() ? above : span.begin, below};
    if (!gone.empty())
      edits.push_back({.range = gone});
    done = std::max(done, gone.end);
  }
  return edits;
}

} // namespace

FileChange withoutLeftovers(FileChange change) {
  while (std::optional<Edit> dead = deadCodeIn(change))
    change = refined(change, *dead);
  if (change.before->isCode())
    change = refined(change, orphanedCommentsIn(change));
  // Python's blank lines go by what they stand between, and its rules see to them.
  return change.before->language == Language::Python ? change
                                                     : refined(change, doubledBlanksIn(change));
}

} // namespace thcm
