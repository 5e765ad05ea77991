#include "matchers/core/Outline.h"

#include "llvm/ADT/STLExtras.h"

namespace thcm {
namespace {

bool isAttribute(StringRef word) {
  return llvm::is_contained({"__attribute__", "__launch_bounds__", "__declspec", "alignas"}, word);
}

Declared readDeclaration(const SourceFile &file, size_t first) {
  Declared found{&file, first, first};
  std::optional<Mention> function;
  bool isObject = false;
  for (size_t i = first; i < file.tokens.size(); ++i) {
    if (file.tokens[i].directive != None)
      continue;
    found.last = i;
    StringRef word = file.spelling(i), next = file.spelling(i + 1);
    if (word == ";")
      break;
    if (word == "(") {
      if (std::optional<Mention> name = calleeBefore(file, i);
          name && !isObject && !isAttribute(name->name)) {
        function = name;
        found.parameters = i;
      }
      i = closing(file, i).value_or(i);
    } else if (word == "{") {
      size_t open = std::exchange(i, closingBrace(file, i));
      found.last = i;
      StringRef before = file.spelling(previous(file, open).value_or(open));
      if (!isObject && function && (before == ")" || before == "const")) {
        found.body = open;
        break;
      }
      isObject = true;
    } else if (word == "=") {
      isObject |= file.spelling(first) != "template";
    } else if (file.is(i, tok::raw_identifier) && next.size() == 1 &&
               StringRef(";,=[{").contains(next)) {
      found.names.push_back(word.str());
    }
  }
  if (function && !isObject)
    found.names = {function->name};
  else
    found.parameters.reset();
  return found;
}

} // namespace

bool Declared::headHas(StringRef word) const {
  for (size_t i = first; i < body.value_or(last); ++i)
    if (file->spelling(i) == word)
      return true;
  return false;
}

std::vector<Declared> outlineOf(const SourceFile &file) {
  std::vector<Declared> all;
  for (size_t i = 0; i < file.tokens.size(); ++i) {
    StringRef word = file.spelling(i);
    if (file.tokens[i].directive != None || word == "}" || word == ";")
      continue;
    size_t brace = i + 1 + !file.is(i + 1, tok::l_brace);
    if ((word == "namespace" || word == "extern") && file.is(brace, tok::l_brace))
      i = brace;
    else
      i = all.emplace_back(readDeclaration(file, i)).last;
  }
  return all;
}

const Declared *OutlineCursor::atOrAfter(const SourceFile &file, size_t token) {
  if (std::exchange(outlined, &file) != &file)
    outline = outlineOf(file);
  auto found =
      llvm::partition_point(outline, [&](const Declared &one) { return one.last < token; });
  return found == outline.end() ? nullptr : &*found;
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
    depth += file.is(*i, tok::r_paren) + file.is(*i, tok::r_square) - file.is(*i, tok::l_paren) -
             file.is(*i, tok::l_square);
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
