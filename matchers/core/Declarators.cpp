#include "matchers/core/Declarators.h"

#include "matchers/core/Outline.h"

#include "llvm/ADT/STLExtras.h"

namespace thcm {
namespace {

constexpr int MaxClassDepth = 16;

bool isAmong(StringRef word, std::initializer_list<StringRef> words) {
  return llvm::is_contained(words, word);
}

bool isShouted(StringRef word) { return word.size() > 1 && word == word.upper(); }

/// Whether the parentheses after `word` hold neither parameters nor a declarator.
bool isAttribute(StringRef word) {
  return (word.starts_with("__") && word.ends_with("__")) || word.contains("LAUNCH_BOUNDS") ||
         isAmong(word, {"__declspec", "alignas", "_Alignas", "decltype", "typeof", "noexcept",
                        "throw", "asm", "requires", "_Pragma"});
}

bool isQualifier(StringRef word) {
  return isAmong(word, {"const", "volatile", "restrict", "__restrict", "__restrict__", "struct",
                        "enum", "union", "class", "typename", "register", "final", "override"});
}

bool isBuiltInType(StringRef word) {
  return isAmong(word, {"void", "bool", "char", "short", "int", "long", "float", "double", "signed",
                        "unsigned", "auto"});
}

/// The token that ends the template arguments at `open`, or `open` if it is a comparison.
size_t endOfAngles(const SourceFile &file, size_t open, size_t end) {
  int depth = 0;
  for (size_t i = open; i < end && !isAmong(file.spelling(i), {";", "{", "}", ")"}); ++i) {
    if (file.is(i, tok::l_paren))
      i = closing(file, i).value_or(end);
    else if (depth += angleStep(file.tokens[i].kind); depth <= 0)
      return i;
  }
  return open;
}

/// The last token of the brackets that open at `at`, or else `at`.
size_t skipGroup(const SourceFile &file, size_t at, size_t end) {
  if (file.is(at, tok::l_brace) && file.tokens[at].directive == None)
    return closingBrace(file, at);
  if (isAmong(file.spelling(at), {"(", "[", "{"}))
    return closing(file, at).value_or(at);
  return file.is(at, tok::less) ? endOfAngles(file, at, end) : at;
}

/// In `(*const name)`, the name.
std::optional<size_t> pointerName(const SourceFile &file, size_t open) {
  size_t i = open + 1;
  while (isAmong(file.spelling(i), {"*", "&"}) || (i > open + 1 && isQualifier(file.spelling(i))))
    ++i;
  return i > open + 1 && file.is(i, tok::raw_identifier) ? std::optional(i) : std::nullopt;
}

/// The tokens [first, end).
Declared::Parameter readParameter(const SourceFile &file, size_t first, size_t end) {
  Declared::Parameter parameter{first, first};
  bool hasType = false;
  for (size_t i = first; i < end && !file.is(i, tok::equal); ++i) {
    StringRef word = file.spelling(i);
    if (file.tokens[i].directive != file.tokens[first].directive)
      continue;
    if (word == "(" && pointerName(file, i))
      parameter.name = pointerName(file, i);
    if (file.is(i, tok::raw_identifier) && !isQualifier(word) && !isAttribute(word) &&
        std::exchange(hasType, true) && !isBuiltInType(word) && !file.is(i - 1, tok::coloncolon))
      parameter.name = i;
    parameter.last = i = std::min(skipGroup(file, i, end), end - 1);
  }
  return parameter;
}

class Reader {
public:
  Reader(const SourceFile &file, size_t first, size_t end, const Surroundings &around)
      : file(file), first(first), end(end), directive(file.tokens[first].directive),
        around(around) {
    shared = {.file = &file,
              .nameFirst = first,
              .nameLast = first,
              .scope = around.scope,
              .isInternal = around.isInternal,
              .isTemplate = around.isTemplate,
              .isMember = around.depth > 0,
              .isPublic = around.isPublic};
  }

  Guess read() {
    size_t last = first;
    for (size_t i = first; i < end && !isComplete; i = last + 1) {
      while (i < end && file.tokens[i].directive != directive)
        ++i;
      // A brace that this did not open ends the scope.
      isComplete = i != end && i > first && file.is(i, tok::r_brace);
      if (i == end || isComplete)
        break;
      last = step(i);
    }
    isComplete &= last < end;
    endDeclarator();
    if (parts.empty() || isStatement)
      parts = {shared};
    return {combined(std::move(parts), first, std::min(last, end - 1)), isComplete};
  }

private:
  /// Reads the token or the group at `at`. This and its helpers return the last token they read.
  size_t step(size_t at) {
    StringRef word = file.spelling(at);
    if (word == ";") {
      isComplete = true;
    } else if (word == "," && !isInList) {
      endDeclarator();
    } else if (word == "{") {
      return readBraces(at);
    } else if (isPastName) {
      isInList |= word == ":" && parameters;
    } else if (file.is(at, tok::raw_identifier)) {
      return readWord(at);
    } else if (word == "(" && pointerName(file, at)) {
      setName(*pointerName(file, at), *pointerName(file, at));
      isPastName = true;
    } else if (isAmong(word, {"=", ":", "->"}) ||
               (word == "[" && !file.is(at + 1, tok::l_square))) {
      isPastName = true;
      isInList = word == ":" && (parameters || tag != Declared::Other);
      isInitialised = word == "=";
    } else if (!isAmong(word, {"*", "&", "&&", "<"})) {
      isStatement |= word == "." || precedenceOfOperator(word);
    }
    isInitialised |= word == "=" && isPastName;
    return skipGroup(file, at, end);
  }

  size_t readWord(size_t at) {
    StringRef word = file.spelling(at);
    isStatement |= isAmong(word, {"return", "else", "do", "if", "for", "while", "switch", "case",
                                  "goto", "new", "delete", "static_assert", "namespace"}) ||
                   (at == first && word == "throw");
    shared.isInternal |= word == "static" && !shared.isMember;
    shared.isInline |= isAmong(word, {"inline", "__inline", "__inline__", "__forceinline__"});
    shared.isTemplate |= word == "template";
    shared.isKernel |= word == "__global__";
    shared.isOnDevice |= word == "__device__";
    isAlias |= word == "typedef" || word == "using";
    isExtern |= word == "extern" && !file.is(at + 1, tok::string_literal);
    if (isAmong(word, {"struct", "class", "union", "enum"}) && tag == Declared::Other) {
      tag = word == "enum" ? Declared::Enum : Declared::Record;
      startsPublic = word != "class";
      wordsBeforeTag = words;
    }
    if (isAttribute(word))
      return file.is(at + 1, tok::l_paren) ? skipGroup(file, at + 1, end) : at;
    if (isQualifier(word) || isAmong(word, {"typedef", "using", "template"}))
      return at;
    if (isBuiltInType(word)) {
      ++words;
      return at;
    }
    size_t last = endOfName(at), open = last + 1;
    if (file.is(open, tok::less))
      open = endOfAngles(file, open, end) + 1;
    if (file.is(open, tok::l_paren) && !pointerName(file, open))
      return readCall(at, last, open);
    // After the parameters, a word is a macro for some attribute.
    if (!parameters || isShouted(name) || !hasType)
      setName(at, last);
    return last;
  }

  size_t endOfName(size_t at) const {
    StringRef word = file.spelling(at);
    if (word == "operator") {
      size_t last = at + (file.is(at + 1, tok::l_paren) ? 2 : 1);
      while (last + 1 < end && !isAmong(file.spelling(last + 1), {"(", ";"}))
        ++last;
      return last;
    }
    size_t close = file.is(at + 1, tok::l_paren) ? closing(file, at + 1).value_or(at) : at;
    StringRef after = file.spelling(close + 1);
    if (close == at || pointerName(file, at + 1))
      return at;
    if (after == "(" || word.starts_with("TH_CONCAT"))
      return close;
    // `op_(S) x` and `void zero_(S);` differ only in what is around them.
    if (!word.ends_with("_") || close != at + 3 || isBuiltInType(file.spelling(at + 2)))
      return at;
    bool endsHead = isAmong(after, {";", "{", "const"}) || isAttribute(after);
    bool followsTag = tag != Declared::Other && words == wordsBeforeTag;
    return !endsHead || followsTag || isAlias || (after == ";" && file.isGeneric()) ? close : at;
  }

  size_t readCall(size_t at, size_t last, size_t open) {
    size_t close = skipGroup(file, open, end);
    if (at == first && !shared.isMember && isMacroUse(close)) {
      shared.isFromMacro = isComplete = true;
      return close + (close + 1 < end && file.is(close + 1, tok::semi));
    }
    if (parameters && !isShouted(name) && hasType)
      return close;
    setName(at, last);
    if (!clang::tok::isLiteral(file.tokens[std::min(open + 1, close)].kind))
      parameters = open;
    return close;
  }

  bool isMacroUse(size_t close) const {
    if (file.is(close + 1, tok::semi) || close + 1 >= file.tokens.size())
      return true;
    return !isAmong(file.spelling(close + 1), {"{", ":", "const"}) &&
           !file.lineAt(file.tokens[close].begin).contains(file.tokens[close + 1].begin);
  }

  void setName(size_t at, size_t last) {
    size_t start = qualifierStart(file, at);
    words -= std::min(words, (at - start) / 2);
    hasType = words++ > 0;
    nameTokens = {at, last};
    name = joinedTokens(file, at, last);
    parameters.reset();
  }

  size_t readBraces(size_t open) {
    size_t close = skipGroup(file, open, end);
    bool initialisesMember = isInList && !isAmong(file.spelling(open - 1), {")", "}"});
    if (isInitialised || (parameters && initialisesMember))
      return close;
    if (parameters) {
      body = open;
      isComplete = true;
    } else if (tag != Declared::Other && !hasMembers) {
      readMembers(open, close);
    } else {
      isComplete = !file.is(close + 1, tok::semi) && !file.is(close + 1, tok::comma);
    }
    return close;
  }

  void readMembers(size_t open, size_t close) {
    Declared type = named(tag);
    type.members = open;
    type.isDefinition = hasMembers = true;
    Surroundings inside{type.qualifiedName() + "::", type.isInternal, type.isTemplate, startsPublic,
                        around.depth + 1};
    parts.push_back(type);
    for (size_t i = open + 1; i < close && around.depth < MaxClassDepth; ++i) {
      if (file.tokens[i].directive != directive || file.is(i, tok::semi))
        continue;
      if (isAmong(file.spelling(i), {"public", "protected", "private"})) {
        inside.isPublic = file.spelling(i++) == "public";
        continue;
      }
      Declared member = Reader(file, i, close, inside).read().declared;
      i = member.last;
      std::vector<Declared> found = std::exchange(member.inner, {});
      found.insert(found.begin(), std::move(member));
      for (Declared &one : found) {
        one.isNested = true;
        one.kind = tag == Declared::Enum ? Declared::Enumerator : one.kind;
        parts.push_back(std::move(one));
      }
    }
    ++words;
    forgetDeclarator();
  }

  Declared named(Declared::Kind kind) const {
    Declared found = shared;
    found.kind = kind;
    found.name = name;
    if (name.empty())
      return found;
    std::tie(found.nameFirst, found.nameLast) = nameTokens;
    if (size_t start = qualifierStart(file, found.nameFirst); start < found.nameFirst) {
      found.scope += joinedTokens(file, start, found.nameFirst - 1);
      found.isMember = true;
    }
    return found;
  }

  void endDeclarator() {
    bool isTag = tag != Declared::Other && !hasMembers && words == wordsBeforeTag + 1;
    bool isQualified = file.is(nameTokens.first - 1, tok::coloncolon);
    bool isTyped = hasType || shared.isMember;
    isStatement |= isAlias && isQualified;
    Declared found = named(isTag               ? tag
                           : isAlias           ? Declared::Alias
                           : !isTyped && !body ? Declared::Other
                           : parameters        ? Declared::Function
                                               : Declared::Variable);
    found.isDefinition = found.kind == Declared::Variable ? !isExtern : isAlias || body;
    if (found.kind == Declared::Function) {
      found.parameters = parameters;
      found.body = body;
      readParameters(found);
    }
    if (!name.empty())
      parts.push_back(std::move(found));
    forgetDeclarator();
  }

  void readParameters(Declared &function) const {
    size_t close = skipGroup(file, *parameters, end), start = *parameters + 1;
    for (size_t i = start; i <= close; ++i) {
      if (file.tokens[i].directive != directive) {
        start += start == i;
      } else if (i < close && !file.is(i, tok::comma)) {
        i = std::min(skipGroup(file, i, close), close - 1);
      } else {
        if (file.is(start, tok::ellipsis))
          function.isVariadic = true;
        else if (i > start && (i > start + 1 || file.spelling(start) != "void"))
          function.takes.push_back(readParameter(file, start, i));
        start = i + 1;
      }
    }
  }

  void forgetDeclarator() {
    name.clear();
    parameters.reset();
    isPastName = isInList = isInitialised = false;
  }

  const SourceFile &file;
  const size_t first, end;
  const int directive;
  const Surroundings &around;

  /// What holds for all the declarators.
  Declared shared;
  std::vector<Declared> parts;
  bool isAlias = false, isExtern = false, isStatement = false, isComplete = false;
  Declared::Kind tag = Declared::Other;
  bool startsPublic = true, hasMembers = false;
  /// How many types and names have been read.
  size_t words = 0, wordsBeforeTag = 0;

  /// The declarator so far.
  std::string name;
  std::pair<size_t, size_t> nameTokens;
  std::optional<size_t> parameters, body;
  bool hasType = false, isPastName = false, isInitialised = false;
  /// Among a class's bases or a constructor's initialisers, where a comma starts no declarator.
  bool isInList = false;
};

} // namespace

Guess readDeclaration(const SourceFile &file, size_t first, size_t end,
                      const Surroundings &around) {
  return Reader(file, first, end, around).read();
}

} // namespace thcm
