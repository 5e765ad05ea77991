#include "matchers/core/Source.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

#include <algorithm>

namespace thcm {

std::optional<Language> languageOf(StringRef path) {
  StringRef name = llvm::sys::path::filename(path);
  if (name == "CMakeLists.txt")
    return Language::CMake;
  if (name.equals_insensitive("makefile") || name == "GNUmakefile")
    return Language::Shell;
  // A header that the build configures.
  if (name.ends_with(".h.in"))
    return Language::Header;
  return llvm::StringSwitch<std::optional<Language>>(llvm::sys::path::extension(name))
      .Case(".cu", Language::Cuda)
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".C"}, Language::Cxx)
      .Case(".c", Language::C)
      .Cases({".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".tpp", ".ipp", ".tcc"},
             Language::Header)
      .Case(".py", Language::Python)
      .Cases({".pyx", ".pxd", ".pxi"}, Language::Cython)
      .Case(".cmake", Language::CMake)
      .Cases({".sh", ".bash", ".mk"}, Language::Shell)
      .Case(".yaml", Language::Yaml)
      .Case(".cwrap", Language::Cwrap)
      .Default(std::nullopt);
}

SourceFile::SourceFile(std::string path, std::string text, Language language)
    : path(std::move(path)), text(std::move(text)), language(language) {
  StringRef bytes = this->text;
  lineStarts.push_back(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  char ending = bytes.contains('\n') ? '\n' : '\r';
  for (size_t end = bytes.find(ending); end != StringRef::npos; end = bytes.find(ending, end + 1))
    lineStarts.push_back(end + 1);
  if (isCode()) {
    lex();
    readDirectives();
  }
}

void SourceFile::lex() {
  clang::LangOptions options;
  options.CPlusPlus = options.CPlusPlus11 = options.CPlusPlus14 = options.CPlusPlus17 = true;
  options.LineComment = options.RawStringLiterals = options.CUDA = options.DollarIdents = true;
  const char *start = text.c_str();
  clang::Lexer lexer({}, options, start, start, start + text.size());

  tokens.reserve(text.size() / 6);
  int directive = None;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    if (token.isAtStartOfLine()) {
      directive = token.is(tok::hash) ? static_cast<int>(directives.size()) : None;
      if (directive != None)
        directives.push_back({.first = tokens.size()});
    }
    if (directive != None)
      directives.back().last = tokens.size();
    auto end = static_cast<unsigned>(lexer.getBufferLocation() - start);
    Range range{end - token.getLength(), end};
    // The lexer counts a line continuation as part of the token that touches it.
    while (text[range.begin] == '\\' && range.end - range.begin > 2 &&
           llvm::isSpace(text[range.begin + 1]))
      range.begin = lineAt(range.begin).end;
    tokens.push_back({range, token.getKind(), directive});
  }
}

void SourceFile::readDirectives() {
  int depth = 0, open = None;
  for (size_t i = 0; i < tokens.size(); ++i) {
    int index = tokens[i].directive;
    if (index == None) {
      depth += is(i, tok::l_brace) - is(i, tok::r_brace);
      continue;
    }
    Directive &directive = directives[index];
    StringRef name = directive.name = directive.last > i ? spelling(i + 1) : "";
    bool opens = name.starts_with("if"), continues = name.starts_with("el") && open != None;
    int previous = continues ? open : None;
    if (continues || (name == "endif" && open != None)) {
      branches[open].body.end = tokens[i].begin;
      // Each branch of a group starts from the same braces.
      if (continues)
        depth = directives[branches[open].directive].depth;
      open = branches[open].parent;
    }
    directive.depth = depth;
    if (opens || continues) {
      auto size = static_cast<unsigned>(text.size());
      unsigned begin = directive.last + 1 < tokens.size() ? tokens[directive.last + 1].begin : size;
      branches.push_back({index, {begin, size}, open, previous});
      open = static_cast<int>(branches.size()) - 1;
    } else if (name == "include") {
      readInclude(index);
    } else if (name == "define") {
      generic |= spelling(i + 2) == "THC_GENERIC_FILE" || spelling(i + 2) == "TH_GENERIC_FILE";
    }
    i = directive.last;
  }
}

void SourceFile::readInclude(int directive) {
  const Directive &line = directives[directive];
  if (line.last < line.first + 2)
    return;
  StringRef rest = slice(span(line.first + 2, line.last));
  bool angled = rest.consume_front("<");
  if (angled || rest.consume_front("\""))
    includes.push_back({rest.split(angled ? '>' : '"').first, angled, directive});
}

size_t SourceFile::tokenAt(unsigned offset) const {
  return llvm::partition_point(tokens, [&](const Token &token) { return token.end <= offset; }) -
         tokens.begin();
}

Position SourceFile::position(unsigned offset) const {
  offset = std::max(offset, lineStarts.front());
  auto line = static_cast<unsigned>(llvm::upper_bound(lineStarts, offset) - lineStarts.begin());
  return {line, offset - lineStarts[line - 1] + 1};
}

Range SourceFile::lineAt(unsigned offset) const {
  unsigned line = position(offset).line;
  return {lineStarts[line - 1],
          line < lineStarts.size() ? lineStarts[line] : static_cast<unsigned>(text.size())};
}

StringRef SourceFile::indentAt(unsigned offset) const {
  return slice(lineAt(offset)).take_while([](char c) { return c == ' ' || c == '\t'; });
}

StringRef SourceFile::newline() const {
  StringRef first = slice(lineAt(0));
  if (first.ends_with("\r\n"))
    return "\r\n";
  return first.ends_with("\r") ? "\r" : "\n";
}

int SourceFile::branchAt(unsigned offset) const {
  auto after = llvm::partition_point(branches, [&](auto &b) { return b.body.begin <= offset; });
  int branch = static_cast<int>(after - branches.begin()) - 1;
  while (branch != None && !branches[branch].body.contains(offset))
    branch = branches[branch].parent;
  return branch;
}

std::optional<std::pair<std::string, bool>> SourceFile::test(const Branch &branch) const {
  const Directive &directive = directives[branch.directive];
  if (directive.name == "else")
    return std::nullopt;
  if (directive.name.ends_with("def"))
    return {{"defined " + spelling(directive.first + 2).str(), !directive.name.ends_with("ndef")}};

  // `#if !defined(X)` must come out as `#ifndef X` does.
  llvm::SmallVector<StringRef> words;
  for (size_t i = directive.first + 2; i <= directive.last; ++i) {
    words.push_back(spelling(i));
    if (words.back() == "defined" && is(i + 1, tok::l_paren)) {
      words.push_back(spelling(i + 2));
      i += 3;
    }
  }
  bool negated = (words.size() == 2 || words.size() == 3) && words.front() == "!";
  return {{llvm::join(llvm::drop_begin(words, negated), " "), !negated}};
}

Conditions SourceFile::conditionsOf(const Branch &branch) const {
  Conditions conditions;
  if (auto own = test(branch))
    conditions.insert(*own);
  for (int before = branch.previous; before != None; before = branches[before].previous)
    if (auto failed = test(branches[before]))
      conditions.emplace(failed->first, !failed->second);
  return conditions;
}

Conditions SourceFile::conditionsAt(unsigned offset) const {
  Conditions conditions;
  for (int branch = branchAt(offset); branch != None; branch = branches[branch].parent)
    conditions.merge(conditionsOf(branches[branch]));
  return conditions;
}

} // namespace thcm
