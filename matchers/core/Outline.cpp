#include "matchers/core/Outline.h"

#include "matchers/core/Declarators.h"

#include "llvm/ADT/STLExtras.h"

namespace thcm {
namespace {

/// If a namespace or a linkage block opens at `at`, adds it to `scopes` and returns its brace.
std::optional<size_t> enterScope(const SourceFile &file, size_t at,
                                 std::vector<Surroundings> &scopes) {
  at += file.spelling(at) == "inline";
  bool isNamespace = file.spelling(at) == "namespace";
  if (!isNamespace && (file.spelling(at) != "extern" || !file.is(at + 1, tok::string_literal)))
    return std::nullopt;
  std::string name;
  for (size_t i = at + 1 + !isNamespace; i < file.tokens.size(); ++i) {
    if (file.tokens[i].directive != None)
      continue;
    if (file.is(i, tok::l_brace)) {
      scopes.push_back(Surroundings(scopes.back()));
      scopes.back().scope += name;
      scopes.back().isInternal |= isNamespace && name.empty();
      return i;
    }
    if (!isNamespace || file.is(i, tok::semi))
      break;
    if (file.is(i, tok::l_paren) || file.is(i, tok::l_square))
      i = closing(file, i).value_or(i);
    else if (file.is(i, tok::raw_identifier) && !file.is(i + 1, tok::l_paren) &&
             file.spelling(i) != "inline")
      name += (file.spelling(i) + "::").str();
  }
  return std::nullopt;
}

/// Clang's extent of a declaration lacks the macros that stand for nothing, and the semicolon.
Declared widened(Declared parsed, size_t first, size_t end) {
  const SourceFile &file = *parsed.file;
  size_t last = parsed.last;
  if (parsed.isFromMacro)
    last += file.is(last + 1, tok::semi);
  for (size_t i = last; i < end && !parsed.body && !parsed.isFromMacro; ++i)
    if (file.is(i, tok::semi) && file.tokens[i].directive == None)
      end = last = i;
  std::vector<Declared> parts = std::exchange(parsed.inner, {});
  parts.insert(parts.begin(), std::move(parsed));
  return combined(std::move(parts), first, last);
}

/// Whether `token` can stand before the name in a declaration.
bool mayPrecedeName(const SourceFile &file, size_t token) {
  return llvm::is_contained({tok::raw_identifier, tok::star, tok::amp, tok::ampamp, tok::coloncolon,
                             tok::string_literal, tok::greater, tok::greatergreater, tok::r_paren,
                             tok::r_square},
                            file.tokens[token].kind);
}

/// The first token after a macro's name and parameters.
size_t macroBody(const SourceFile &file, const Directive &macro) {
  size_t next = macro.first + 3;
  bool hasParameters =
      file.is(next, tok::l_paren) && file.tokens[next].begin == file.tokens[next - 1].end;
  return hasParameters ? closing(file, next).value_or(macro.last) + 1 : next;
}

/// The first token of the declaration that a name at `name` would be in.
size_t startBefore(const SourceFile &file, size_t name) {
  const Directive *macro = macroAround(file, name);
  size_t start = name, floor = macro ? macroBody(file, *macro) : 0;
  int angles = 0;
  for (auto i = previous(file, name); i && *i >= floor; i = previous(file, *i)) {
    const bool isBody = file.is(*i, tok::r_brace) && start == name && file.is(name + 1, tok::semi);
    if (!isBody && (llvm::is_contained({";", "{", "}"}, file.spelling(*i)) ||
                    (angles == 0 && !mayPrecedeName(file, *i))))
      return llvm::is_contained({";", "{", "}", ":"}, file.spelling(*i)) ? start : name;
    if (isBody || file.is(*i, tok::r_paren) || file.is(*i, tok::r_square))
      i = opening(file, *i);
    angles += angleStep(file.tokens[*i].kind);
    start = *i;
  }
  return start;
}

} // namespace

std::vector<Declared> outlineOf(const SourceFile &file, std::vector<Declared> parsed) {
  std::vector<Declared> all;
  std::vector<Surroundings> scopes(1);
  auto next = parsed.begin();
  auto limit = [&] { return next == parsed.end() ? file.tokens.size() : next->first; };
  for (size_t i = 0; i < file.tokens.size(); ++i) {
    if (i < limit() && file.tokens[i].directive == None && file.is(i, tok::r_brace) &&
        scopes.size() > 1)
      scopes.pop_back();
    if (i < limit() &&
        (file.tokens[i].directive != None || file.is(i, tok::r_brace) || file.is(i, tok::semi)))
      continue;
    if (std::optional<size_t> brace = i < limit() ? enterScope(file, i, scopes) : std::nullopt) {
      i = std::min(*brace, limit() - 1);
      continue;
    }
    Guess guess = i < limit() ? readDeclaration(file, i, limit(), scopes.back()) : Guess();
    if (guess.isComplete || next == parsed.end()) {
      all.push_back(std::move(guess.declared));
    } else {
      Declared &known = *next++;
      all.push_back(widened(std::move(known), i, limit()));
    }
    i = all.back().last;
  }
  return all;
}

std::optional<Declared> guessDeclaredAt(const Mention &name) {
  const SourceFile &file = *name.file;
  const Directive *macro = macroAround(file, name.first);
  size_t first = startBefore(file, name.first);
  if (first == name.first || (!macro && file.tokens[name.first].directive != None))
    return std::nullopt;
  // Macros that are used on lines of their own may come first.
  Guess guess;
  do {
    guess = readDeclaration(file, first, macro ? macro->last + 1 : file.tokens.size(), {});
    first = guess.declared.last + 1;
    while (first < name.first && file.tokens[first].directive != file.tokens[name.first].directive)
      ++first;
  } while (first < name.first);
  // `ok && f(x);` and `FOR_EACH(x) f(x);` would read as prototypes.
  size_t before = previous(file, qualifierStart(file, name.first)).value_or(first);
  if (!guess.declared.body && (file.is(before, tok::ampamp) || file.is(before, tok::r_paren)))
    return std::nullopt;
  guess.declared.inner.push_back(Declared(guess.declared));
  for (Declared &one : guess.declared.inner)
    if (guess.isComplete && one.kind != Declared::Other && one.nameFirst == name.first)
      return std::move(one);
  return std::nullopt;
}

Mention pastedNameAt(const SourceFile &file, size_t token) {
  StringRef word = file.spelling(token);
  if (file.is(token + 1, tok::l_paren) && file.is(token + 2, tok::raw_identifier) &&
      file.is(token + 3, tok::r_paren) &&
      (file.is(token + 4, tok::l_paren) ||
       (file.is(token + 4, tok::less) && word.ends_with("_"))) &&
      !llvm::is_contained({"if", "while", "sizeof", "return"}, word))
    return {&file, token, token + 3, (word + "(" + file.spelling(token + 2) + ")").str()};
  return {&file, token, token, word.str()};
}

std::optional<Mention> calleeBefore(const SourceFile &file, size_t open) {
  if (file.is(open - 1, tok::raw_identifier))
    return Mention{&file, open - 1, open - 1, file.spelling(open - 1).str()};
  if (file.is(open - 4, tok::raw_identifier))
    if (Mention name = pastedNameAt(file, open - 4); name.last == open - 1)
      return name;
  return std::nullopt;
}

size_t closingBrace(const SourceFile &file, size_t open) {
  int depth = 0;
  llvm::SmallVector<int> depthsAtIf;
  for (size_t i = open; i < file.tokens.size(); ++i) {
    if (file.tokens[i].directive == None) {
      depth += file.is(i, tok::l_brace) - file.is(i, tok::r_brace);
      if (depth == 0)
        return i;
      continue;
    }
    const Directive &directive = file.directives[file.tokens[i].directive];
    if (directive.name.starts_with("if"))
      depthsAtIf.push_back(depth);
    else if (directive.name.starts_with("el") && !depthsAtIf.empty())
      depth = depthsAtIf.back();
    else if (directive.name == "endif" && !depthsAtIf.empty())
      depthsAtIf.pop_back();
    i = directive.last;
  }
  return file.tokens.size() - 1;
}

size_t opening(const SourceFile &file, size_t close) {
  int depth = 0;
  for (std::optional<size_t> i = close; i; i = previous(file, *i)) {
    depth += llvm::is_contained({")", "]", "}"}, file.spelling(*i)) -
             llvm::is_contained({"(", "[", "{"}, file.spelling(*i));
    if (depth == 0)
      return *i;
  }
  return close;
}

const Directive *macroAround(const SourceFile &file, size_t token) {
  int index = file.tokens[token].directive;
  return index != None && file.directives[index].name == "define" ? &file.directives[index]
                                                                  : nullptr;
}

} // namespace thcm
