#include "matchers/core/Syntax.h"

#include "llvm/ADT/STLExtras.h"

namespace thcm {
namespace {

bool opens(tok::TokenKind kind) {
  return kind == tok::l_paren || kind == tok::l_square || kind == tok::l_brace;
}

bool closes(tok::TokenKind kind) {
  return kind == tok::r_paren || kind == tok::r_square || kind == tok::r_brace;
}

/// Whether `token` is a word that can be part of a type or a name.
bool isName(const SourceFile &file, size_t token) {
  static constexpr StringRef Statements[] = {"return", "else", "do", "case", "throw", "using"};
  if (!file.is(token, tok::raw_identifier) || llvm::is_contained(Statements, file.spelling(token)))
    return false;
  // The word before the body of a macro is the macro's name.
  int directive = file.tokens[token].directive;
  return directive == None || token > file.directives[directive].first + 2;
}

/// The comma-separated items between two bracket tokens.
llvm::SmallVector<Range> splitList(const SourceFile &file, size_t open, size_t close) {
  llvm::SmallVector<Range> items;
  // The `>>` that closes a template's arguments may also close its last one.
  unsigned end = file.tokens[close].end - 1;
  size_t start = open + 1;
  for (size_t i = start; i < close; ++i) {
    if (opens(file.tokens[i].kind)) {
      i = closing(file, i).value_or(close);
    } else if (auto angle = closingAngle(file, i)) {
      i = *angle;
    } else if (file.is(i, tok::comma)) {
      // A macro's argument may be empty.
      unsigned comma = file.tokens[i].begin;
      items.push_back(start == i ? Range{comma, comma} : file.span(start, i - 1));
      start = i + 1;
    }
  }
  if (start < close)
    items.push_back({file.tokens[start].begin,
                     end > file.tokens[close].begin ? end : file.tokens[close - 1].end});
  return items;
}

} // namespace

Mention mentionAt(const SourceFile &file, size_t token) {
  StringRef word = file.spelling(token);
  if (word.starts_with("TH") && word.ends_with("_") && file.is(token + 1, tok::l_paren) &&
      file.is(token + 2, tok::raw_identifier) && file.is(token + 3, tok::r_paren))
    return {&file, token, token + 3, (word + file.spelling(token + 2)).str()};
  return {&file, token, token, word.str()};
}

std::vector<Range> listAt(const SourceFile &file, size_t open) {
  std::optional<size_t> close = closing(file, open);
  llvm::SmallVector<Range> items =
      close ? splitList(file, open, *close) : llvm::SmallVector<Range>();
  return {items.begin(), items.end()};
}

std::unique_ptr<SourceFile> lexed(std::string text) {
  return std::make_unique<SourceFile>("", std::move(text), Language::Header);
}

std::optional<size_t> closingAngle(const SourceFile &file, size_t open) {
  bool followsPastedName =
      file.is(open - 1, tok::r_paren) && file.spelling(open - 4).ends_with("_");
  if (!file.is(open, tok::less) || (!file.is(open - 1, tok::raw_identifier) && !followsPastedName))
    return std::nullopt;
  int depth = 0;
  for (size_t i = open; i < file.tokens.size(); ++i) {
    tok::TokenKind kind = file.tokens[i].kind;
    if (closes(kind) || kind == tok::semi || kind == tok::ampamp || kind == tok::pipepipe)
      return std::nullopt;
    if (opens(kind))
      i = closing(file, i).value_or(file.tokens.size());
    depth += angleStep(kind);
    if (depth > 0)
      continue;
    bool used = file.is(i + 1, tok::l_paren) || file.is(i + 1, tok::l_brace) ||
                file.is(i + 1, tok::coloncolon) || file.is(i + 1, tok::comma) ||
                file.is(i + 1, tok::r_paren) || file.is(i + 1, tok::greater);
    return used || depth < 0 ? std::optional(i) : std::nullopt;
  }
  return std::nullopt;
}

int angleStep(tok::TokenKind kind) {
  // CUDA's lexer makes one token of three.
  return (kind == tok::less) - (kind == tok::greater) - 2 * (kind == tok::greatergreater) -
         3 * (kind == tok::greatergreatergreater);
}

bool isAccessed(const SourceFile &file, size_t token) {
  return file.is(token - 1, tok::period) || file.is(token - 1, tok::arrow);
}

std::optional<size_t> closing(const SourceFile &file, size_t open) {
  int depth = 0, directive = file.tokens[open].directive;
  for (size_t i = open; i < file.tokens.size(); ++i) {
    const Token &token = file.tokens[i];
    if (token.directive != directive) {
      if (directive != None)
        break;
      continue;
    }
    depth += opens(token.kind) - closes(token.kind);
    if (depth == 0)
      return i;
  }
  return std::nullopt;
}

std::optional<size_t> previous(const SourceFile &file, size_t token) {
  int directive = file.tokens[token].directive;
  while (token-- > 0)
    if (file.tokens[token].directive == directive)
      return token;
  return std::nullopt;
}

size_t qualifierStart(const SourceFile &file, size_t name) {
  while (file.is(name - 1, tok::coloncolon))
    name -= isName(file, name - 2) ? 2 : 1;
  return name;
}

std::optional<Call> callOf(const Mention &name) {
  const SourceFile &file = *name.file;
  Call call{.file = &file, .first = qualifierStart(file, name.first), .open = name.last + 1};
  if (auto angle = closingAngle(file, call.open)) {
    call.templateArgs = splitList(file, call.open, *angle);
    call.open = *angle + 1;
    if (file.is(call.open, tok::coloncolon)) {
      call.member = file.spelling(call.open + 1);
      call.open += 2;
    }
  }
  if (!file.is(call.open, tok::l_paren))
    return std::nullopt;
  std::optional<size_t> close = closing(file, call.open);
  if (!close)
    return std::nullopt;
  // Directives in a lambda's body are the lambda's own business.
  for (size_t i = call.first; i <= *close; ++i) {
    if (file.tokens[i].directive != file.tokens[name.first].directive)
      return std::nullopt;
    if (file.is(i, tok::l_brace))
      i = closing(file, i).value_or(i);
  }
  call.close = *close;
  call.callee = file.span(call.first, call.open - 1);
  call.args = splitList(file, call.open, call.close);
  return call;
}

Range Call::argsWithSeparators(size_t from, size_t to) const {
  if (from == 0)
    return {args[0].begin, to < args.size() ? args[to].begin : args[to - 1].end};
  return {args[from - 1].end, args[to - 1].end};
}

bool Call::isBlockStatement() const {
  std::optional<size_t> before = previous(*file, first);
  if (!before || !file->is(close + 1, tok::semi))
    return false;
  if (file->is(*before, tok::l_brace) || file->is(*before, tok::r_brace))
    return true;
  // A semicolon may be one of a `for`'s two.
  if (!file->is(*before, tok::semi))
    return false;
  size_t start = *before;
  while (start > 0 && !file->is(start - 1, tok::semi) && !file->is(start - 1, tok::l_brace) &&
         !file->is(start - 1, tok::r_brace))
    --start;
  return file->spelling(start) != "for" || closing(*file, start + 1) < before;
}

std::string lineBreak(const SourceFile &file, unsigned offset) {
  bool inMacro = file.tokens[file.tokenAt(offset)].directive != None;
  return (inMacro ? " \\\n" : "\n") + file.indentAt(offset).str();
}

Range withOwnLines(const SourceFile &file, Range code) {
  Range lines{file.lineAt(code.begin).begin, file.lineAt(code.end - 1).end};
  StringRef before = file.slice({lines.begin, code.begin});
  StringRef after = file.slice({code.end, lines.end});
  if (before.trim().empty() && after.trim().empty())
    return lines;
  return {code.begin, lines.end - static_cast<unsigned>(after.ltrim(" \t").size())};
}

} // namespace thcm
