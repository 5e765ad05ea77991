#include "matchers/core/Macros.h"

#include "matchers/core/Outline.h"

namespace thcm {
namespace {

/// The first token of the macro's body. Its parameters, if it has any, lie before that.
size_t bodyOf(const SourceFile &file, const Directive &macro) {
  size_t name = macro.first + 2;
  bool hasList =
      file.is(name + 1, tok::l_paren) && file.tokens[name].end == file.tokens[name + 1].begin;
  return (hasList ? closing(file, name + 1).value_or(name) : name) + 1;
}

} // namespace

bool startsMacro(const SourceFile &file, size_t token) {
  const Directive *macro = macroAround(file, token);
  return macro && token == bodyOf(file, *macro);
}

bool isAllOfMacro(const SourceFile &file, Range code) {
  size_t first = file.tokenAt(code.begin), last = file.tokenAt(code.end - 1);
  const Directive *macro = macroAround(file, first);
  for (; macro && last < macro->last && file.is(first - 1, tok::l_paren) &&
         file.is(last + 1, tok::r_paren);
       ++last)
    --first;
  return macro && last == macro->last && first == bodyOf(file, *macro);
}

bool isMacroParameter(const SourceFile &file, size_t token) {
  const Directive *macro = macroAround(file, token);
  if (!macro || !file.is(token, tok::raw_identifier))
    return false;
  for (size_t i = macro->first + 3, body = bodyOf(file, *macro); i < body; ++i)
    if (file.spelling(i) == file.spelling(token))
      return true;
  return file.spelling(token) == "__VA_ARGS__";
}

size_t usesOfParameter(const SourceFile &file, Range code) {
  size_t token = file.tokenAt(code.begin), uses = 0;
  if (file.tokens[token].end != code.end || !isMacroParameter(file, token))
    return 0;
  const Directive &macro = *macroAround(file, token);
  for (size_t i = bodyOf(file, macro); i <= macro.last; ++i)
    uses += file.spelling(i) == file.spelling(token) && !file.is(i - 1, tok::hash);
  return uses;
}

} // namespace thcm
