#include "tool/plan/Layout.h"

#include "matchers/core/Syntax.h"
#include "tool/plan/Leftovers.h"
#include "tool/support/Files.h"

#include "clang/Format/Format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace thcm {
namespace {

namespace format = clang::format;

std::vector<Edit> formatted(const format::FormatStyle &style, StringRef code,
                            ArrayRef<Range> ranges, unsigned shift = 0) {
  std::vector<clang::tooling::Range> parts;
  for (Range range : ranges)
    parts.emplace_back(range.begin, range.end - range.begin);
  std::vector<Edit> edits;
  for (const clang::tooling::Replacement &one : format::reformat(style, code, parts))
    edits.push_back({.range = {shift + one.getOffset(), shift + one.getOffset() + one.getLength()},
                     .text = one.getReplacementText().str()});
  return edits;
}

/// Only white space may change, as the port has been checked.
format::FormatStyle withTokensKept(format::FormatStyle style) {
  style.InsertBraces = style.RemoveBracesLLVM = style.RemoveSemicolon = false;
  style.FixNamespaceComments = style.BreakStringLiterals = style.InsertNewlineAtEOF = false;
  style.RemoveParentheses = format::FormatStyle::RPS_Leave;
  style.QualifierAlignment = format::FormatStyle::QAS_Leave;
  style.SortUsingDeclarations = format::FormatStyle::SUD_Never;
  return style;
}

/// That of the nearest .clang-format in the tree, if it can be read.
std::optional<format::FormatStyle> ownStyle(const Tree &tree, StringRef path) {
  for (StringRef folder = path; !folder.empty();) {
    folder = llvm::sys::path::parent_path(folder);
    const std::string file = joinPath(tree.root(), joinPath(folder, ".clang-format"));
    if (!llvm::sys::fs::is_regular_file(file))
      continue;
    auto style = format::getStyle("file:" + file, "source.cpp", "none", "", nullptr, true,
                                  [](const llvm::SMDiagnostic &, void *) {});
    if (auto found = llvm::expectedToOptional(std::move(style)))
      return withTokensKept(*found);
    break;
  }
  return std::nullopt;
}

/// Where a byte that no edit replaces is in the result.
std::optional<unsigned> placeAfter(const FileChange &change, ArrayRef<Range> spans,
                                   unsigned offset) {
  const size_t count =
      llvm::partition_point(change.edits,
                            [&](const Edit &edit) { return edit.range.begin <= offset; }) -
      change.edits.begin();
  if (count == 0)
    return offset;
  const unsigned end = change.edits[count - 1].range.end;
  return offset < end ? std::nullopt : std::optional(spans[count - 1].end + (offset - end));
}

/// A line that stood under the first argument of a call still does.
std::vector<Edit> realigned(const FileChange &change) {
  const SourceFile &before = *change.before;
  const SourceFile after("", change.after, Language::Shell);
  const std::vector<Range> spans = change.spans();
  auto column = [](const SourceFile &file, unsigned offset) {
    return offset - file.lineAt(offset).begin;
  };
  std::vector<Edit> edits;
  std::vector<unsigned> opens;
  // By how much each line of the result is moved.
  std::map<unsigned, int> moves;
  for (const Token &token : before.tokens) {
    const unsigned indent = column(before, token.begin);
    if (!opens.empty() && before.slice({token.begin - indent, token.begin}).ltrim(' ').empty() &&
        indent == column(before, opens.back()) + 1) {
      const auto open = placeAfter(change, spans, opens.back());
      const auto line = placeAfter(change, spans, token.begin - indent);
      if (open && line && after.text[*line - 1] == '\n' && after.indentAt(*line).size() == indent) {
        const int wanted =
            static_cast<int>(column(after, *open)) + 1 + moves[after.lineAt(*open).begin];
        moves[*line] = wanted - static_cast<int>(indent);
        if (moves[*line] != 0)
          edits.push_back({.range = {*line, *line + indent}, .text = std::string(wanted, ' ')});
      }
    }
    if (token.kind == tok::l_paren)
      opens.push_back(token.begin);
    else if (token.kind == tok::r_paren && !opens.empty())
      opens.pop_back();
  }
  return edits;
}

/// The widest line of a file, or what a file of that length suggests that its authors allow.
size_t widthOf(const SourceFile &file) {
  constexpr size_t Narrow = 80, LinesThatShowIt = 50;
  const auto lines = llvm::to_vector(llvm::split(file.text, '\n'));
  size_t width = lines.size() >= LinesThatShowIt ? Narrow : LineLimit;
  for (StringRef line : lines)
    width = std::max(width, line.rtrim().size());
  return width;
}

bool isOneStatement(const SourceFile &file, size_t first, size_t last) {
  if (llvm::is_contained({"if", "for", "while", "else", "_Pragma"}, file.spelling(first)))
    return false;
  size_t at = first;
  for (; at < last && !llvm::is_contained({";", "{", "}"}, file.spelling(at)); ++at)
    if (file.is(at, tok::l_paren))
      at = closing(file, at).value_or(last);
  return at == last && file.is(last, tok::semi);
}

/// Breaks each statement of one line that an edit has made wider than the file.
std::vector<Edit> wrapped(const FileChange &change) {
  const SourceFile after("", change.after, Language::Cuda);
  const size_t width = widthOf(*change.before);
  std::vector<Edit> edits;
  for (size_t first = 0, end = 0; first < after.tokens.size(); first = end) {
    const Range line = after.lineAt(after.tokens[first].begin);
    end = std::max(after.tokenAt(line.end), first + 1);
    const Range code = after.span(first, end - 1);
    const size_t indent = code.begin - line.begin;
    if (code.end - line.begin <= width || after.tokens[first].directive != None ||
        !isOneStatement(after, first, end - 1) || indent * 2 > width ||
        !llvm::is_contained({";", "{", "}"}, after.spelling(first - 1)))
      continue;
    format::FormatStyle style = withTokensKept(format::getLLVMStyle());
    style.ColumnLimit = width - indent;
    style.DerivePointerAlignment = true;
    const StringRef text = after.slice(code);
    for (Edit &edit :
         formatted(style, text, Range{0, static_cast<unsigned>(text.size())}, code.begin))
      if (const size_t at = edit.text.find('\n'); at != std::string::npos) {
        edit.text.replace(at, 1, (after.newline() + after.indentAt(code.begin)).str());
        edits.push_back(std::move(edit));
      }
  }
  return edits;
}

/// A file's first includes are set apart from its code.
std::vector<Edit> spacedIncludes(const FileChange &change) {
  const SourceFile after("", change.after, Language::Header);
  if (!change.before->includes.empty() || after.includes.empty())
    return {};
  const Directive &last = after.directives[after.includes.back().directive];
  const unsigned end = after.lineAt(after.span(last).end - 1).end;
  const StringRef next = after.slice(after.lineAt(end)).trim();
  if (next.empty() || next.starts_with("#e") || next.starts_with("#pragma"))
    return {};
  return {{.range = {end, end}, .text = after.newline().str()}};
}

} // namespace

void layOut(const Tree &tree, Plan &plan) {
  for (auto &[path, change] : plan) {
    if (!change.before || change.isDeleted || Tree::isBundled(*change.before))
      continue;
    change = withoutLeftovers(std::move(change));
    if (!change.before->isCode() || change.edits.empty())
      continue;
    change = refined(change, spacedIncludes(change));
    if (std::optional<format::FormatStyle> style = ownStyle(tree, path)) {
      change = refined(change, formatted(*style, change.after, change.spans()));
    } else {
      change = refined(change, realigned(change));
      change = refined(change, wrapped(change));
    }
  }
}

} // namespace thcm
