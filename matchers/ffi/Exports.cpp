#include "matchers/ffi/Exports.h"

#include "matchers/core/Syntax.h"

namespace thcm::ffi {
namespace {

void readEnumerators(const SourceFile &header, size_t open, size_t close, Exports &exports) {
  for (size_t i = open + 1; i < close; ++i)
    if (header.is(i, tok::raw_identifier) && (i == open + 1 || header.is(i - 1, tok::comma)))
      exports.constants.push_back(header.spelling(i));
}

/// Reads the declaration that starts at `first`, and returns its last token.
size_t readDeclaration(const SourceFile &header, size_t first, Exports &exports) {
  StringRef keyword = header.spelling(first), name;
  bool isFunction = false, isBindable = true, hasBody = false;
  size_t i = first;
  for (; i < header.tokens.size() && !header.is(i, tok::semi); ++i) {
    if (header.is(i, tok::raw_identifier) && !isFunction)
      name = header.spelling(i);
    if (!header.is(i, tok::l_paren) && !header.is(i, tok::l_brace))
      continue;
    size_t close = closing(header, i).value_or(header.tokens.size());
    if (header.is(i, tok::l_brace)) {
      hasBody = true;
      if (header.spelling(i - 1) == "enum" || header.spelling(i - 2) == "enum")
        readEnumerators(header, i, close, exports);
    } else if (header.is(i + 1, tok::star) && !isFunction) {
      name = header.spelling(i + 2);
      isFunction = true;
      isBindable = false;
    } else if (!std::exchange(isFunction, true)) {
      for (size_t inner = i + 1; inner < close; ++inner)
        isBindable &= !header.is(inner, tok::ellipsis) && !header.is(inner, tok::l_paren);
    }
    i = close;
  }
  bool isTag = (keyword == "struct" || keyword == "union") && i == first + 2;
  if (keyword != "typedef" && !hasBody && !isTag && !name.empty())
    (isFunction && isBindable ? exports.functions : exports.unbindable).push_back(name);
  return i;
}

} // namespace

Exports exportsOf(const SourceFile &header) {
  Exports exports;
  for (const Directive &directive : header.directives)
    if (directive.name == "define" && directive.last > directive.first + 2 &&
        header.is(directive.last, tok::numeric_constant) &&
        directive.last == directive.first + 3 + header.is(directive.first + 3, tok::minus))
      exports.constants.push_back(header.spelling(directive.first + 2));
  for (size_t i = 0; i < header.tokens.size(); ++i)
    if (header.is(i + 1, tok::string_literal) && header.spelling(i) == "extern")
      i += 1 + header.is(i + 2, tok::l_brace);
    else if (header.tokens[i].directive == None && header.is(i, tok::raw_identifier))
      i = readDeclaration(header, i, exports);
  return exports;
}

} // namespace thcm::ffi
