#include "matchers/generic/Declarations.h"

namespace thcm::generic {
namespace {

bool isRecordKeyword(StringRef word) {
  return word == "struct" || word == "class" || word == "union";
}

class Reader {
public:
  Reader(GenericFile &generic, const PastingMacros &macros, size_t end)
      : generic(generic), file(*generic.file), macros(macros), end(end) {}

  Declaration read(size_t first) {
    Declaration found{.in = &generic, .first = first, .last = end, .name = {first, first}};
    size_t i = first;
    if (file.spelling(i) == "template") {
      found.templateOpen = i + 1;
      i = afterAngles(i + 1);
    }
    for (i = readName(found, i); i < end && !found.body && found.kind != Declaration::Variable; ++i)
      if (file.is(i, tok::l_brace) && file.tokens[i].directive == None)
        found.body = i;
    if (found.isTypedef())
      readTypedef(found);
    // A specialisation cannot take another parameter.
    if (found.templateOpen && !file.is(*found.templateOpen + 1, tok::raw_identifier))
      found.kind = Declaration::Unreadable;
    return found;
  }

private:
  Name nameAt(size_t token) const { return macros.nameAt(file, token, generic.home); }

  size_t afterAngles(size_t i) const {
    for (int depth = 0; i < end; ++i) {
      depth += angleStep(file.tokens[i].kind);
      if (depth <= 0)
        break;
    }
    return i + 1;
  }

  /// Returns a token of the declaration that is not after its body's start.
  size_t readName(Declaration &found, size_t start) const {
    size_t i = start;
    for (; i < end && !file.is(i, tok::semi) && !file.is(i, tok::l_brace); ++i) {
      StringRef word = file.spelling(i);
      if (file.tokens[i].directive != None || !file.is(i, tok::raw_identifier))
        continue;
      if (word == "typedef" || word == "using" || word == "enum" || word == "operator")
        return i;
      found.name = nameAt(i);
      size_t next = found.name.last + 1;
      StringRef after = file.spelling(next);
      if (after == "(" && word.starts_with("__")) {
        i = closing(file, next).value_or(end);
      } else if (after == "(") {
        found.open = next;
        found.close = closing(file, next).value_or(end);
        // With no type before it, this is the use of a macro.
        bool isFunction = i > start && !file.is(i - 1, tok::coloncolon);
        found.kind = isFunction ? Declaration::Function : Declaration::Unreadable;
        return found.close;
      } else if (after.size() == 1 && StringRef("{:;=[").contains(after)) {
        found.kind =
            isRecordKeyword(file.spelling(i - 1)) ? Declaration::Type : Declaration::Variable;
        return next;
      } else {
        i = found.name.last;
      }
    }
    return i;
  }

  /// `typedef struct {...} name;` is C's way to write a struct.
  void readTypedef(Declaration &found) const {
    if (!found.body || !isRecordKeyword(file.spelling(found.first + 1)))
      return;
    size_t name = closingBrace(file, *found.body) + 1;
    if (name > found.last)
      return;
    found.name = nameAt(name);
    bool hasOtherTag =
        found.first + 2 != *found.body && nameAt(found.first + 2).key() != found.name.key();
    if (found.name.last + 1 == found.last && !hasOtherTag)
      found.kind = Declaration::Type;
  }

  GenericFile &generic;
  const SourceFile &file;
  const PastingMacros &macros;
  const size_t end;
};

} // namespace

bool Declaration::isMarked(StringRef word) const {
  for (size_t i = first; i < name.first; ++i)
    if (file().spelling(i) == word)
      return true;
  return false;
}

bool Declaration::isExternal() const {
  return kind == Function && !templateOpen && !isMarked("static") && !isMarked("inline") &&
         !isMarked("__device__");
}

Dtypes Declaration::dtypes() const {
  Dtypes active = in->dtypes;
  std::erase_if(active, [&](const Dtype *dtype) {
    return !isActive(file(), file().tokens[first].begin, *dtype);
  });
  return active;
}

std::vector<Declaration> declarationsOf(GenericFile &generic, const PastingMacros &macros) {
  std::vector<Declaration> found;
  for (const Declared &declared : outlineOf(*generic.file))
    found.push_back(Reader(generic, macros, declared.last).read(declared.first));
  return found;
}

size_t declarationStart(const SourceFile &file, size_t token) {
  while (token > 0 && file.tokens[token - 1].directive == None &&
         !llvm::is_contained({";", "{", "}"}, file.spelling(token - 1)))
    --token;
  return token;
}

} // namespace thcm::generic
