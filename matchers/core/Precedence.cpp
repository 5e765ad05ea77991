#include "matchers/core/Precedence.h"

#include "matchers/core/Macros.h"
#include "matchers/core/Outline.h"

#include "llvm/ADT/StringSwitch.h"

namespace thcm {
namespace {

using enum Precedence;

bool isAmong(StringRef word, std::initializer_list<StringRef> words) {
  return llvm::is_contained(words, word);
}

bool isPrefix(StringRef word) {
  return isAmong(word, {"-", "+", "--", "++", "!", "~", "*", "&", "sizeof", "new"});
}

bool startsExpression(StringRef word) {
  return isAmong(word, {"(", "[", "{", "}", ",", ";", "?", ":", "<<<", "return", "else", "do"});
}

bool endsExpression(StringRef word) { return isAmong(word, {")", "]", "}", ",", ";", ":", ">>>"}); }

/// Whether the parenthesis at `close` ends the head of a statement, and not a cast or an operand.
bool endsHead(const SourceFile &file, size_t close) {
  return isAmong(file.spelling(opening(file, close) - 1), {"if", "while", "for", "constexpr"});
}

Precedence demandFromLeft(const SourceFile &file, size_t first) {
  if (startsMacro(file, first))
    return Postfix;
  std::optional<size_t> before = previous(file, first);
  StringRef word = before ? file.spelling(*before) : "(";
  if (startsExpression(word))
    return Assignment;
  if (word == ")")
    return endsHead(file, *before) ? Assignment : Signed;

  std::optional<Precedence> binary = precedenceOfOperator(word);
  if (isPrefix(word)) {
    // After a parenthesis, which may end a cast, a sign is taken to be unary.
    size_t left = *before - 1;
    bool followsOperand =
        file.is(left, tok::numeric_constant) || file.is(left, tok::r_square) ||
        (file.is(left, tok::raw_identifier) && !startsExpression(file.spelling(left)));
    bool touches = file.tokens[*before].end == file.tokens[first].begin;
    if (!binary || !followsOperand || touches || startsMacro(file, *before))
      return word == "sizeof" ? Postfix : isAmong(word, {"!", "~", "*"}) ? Signed : Unary;
  }
  if (!binary)
    return Postfix;
  return *binary == Assignment ? Assignment : Precedence(static_cast<int>(*binary) + 1);
}

Precedence demandFromRight(const SourceFile &file, size_t last) {
  if (const Directive *macro = macroAround(file, last); macro && macro->last == last)
    return Postfix;
  size_t after = last + 1;
  while (after < file.tokens.size() && file.tokens[after].directive != file.tokens[last].directive)
    ++after;
  if (after == file.tokens.size() || endsExpression(file.spelling(after)))
    return Assignment;
  return std::max(precedenceOfOperator(file.spelling(after)).value_or(Postfix), LogicalOr);
}

} // namespace

std::optional<Precedence> precedenceOfOperator(StringRef symbol) {
  return llvm::StringSwitch<std::optional<Precedence>>(symbol)
      .Case(",", Comma)
      .Cases({"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="}, Assignment)
      .Case("?", Conditional)
      .Cases({"||", "or"}, LogicalOr)
      .Cases({"&&", "and"}, LogicalAnd)
      .Case("|", BitOr)
      .Case("^", BitXor)
      .Case("&", BitAnd)
      .Cases({"==", "!="}, Equality)
      .Cases({"<", "<=", ">", ">="}, Relational)
      .Cases({"<<", ">>"}, Shift)
      .Cases({"+", "-"}, Additive)
      .Cases({"*", "/", "%", ".*", "->*"}, Multiplicative)
      .Default(std::nullopt);
}

Precedence precedenceOfTokens(const SourceFile &file, Range expression) {
  size_t first = file.tokenAt(expression.begin), end = file.tokenAt(expression.end);
  Precedence loosest = Postfix;
  if (StringRef word = file.spelling(first); isPrefix(word))
    loosest = word.starts_with("-") || word.starts_with("+") ? Signed : Unary;
  bool followsOperand = false;
  for (size_t i = first; i < end; ++i) {
    StringRef word = file.spelling(i);
    if (isAmong(word, {"(", "[", "{"})) {
      bool mayBeCast = i == first && word == "(";
      i = closing(file, i).value_or(end);
      if (mayBeCast && i + 1 < end && !isAmong(file.spelling(i + 1), {".", "->", "["}))
        loosest = Unary;
      followsOperand = true;
    } else if (std::optional<size_t> angle = closingAngle(file, i)) {
      i = *angle;
    } else if (auto binary = precedenceOfOperator(word); binary && followsOperand) {
      loosest = std::min(loosest, *binary);
      followsOperand = false;
    } else if (word != "++" && word != "--") {
      followsOperand = !isPrefix(word) && word != ":";
    }
  }
  return loosest;
}

Precedence demandOfTokens(const SourceFile &file, Range expression) {
  return std::max(demandFromLeft(file, file.tokenAt(expression.begin)),
                  demandFromRight(file, file.tokenAt(expression.end - 1)));
}

bool startsBody(const SourceFile &file, size_t token) {
  std::optional<size_t> before = previous(file, token);
  return before && (file.spelling(*before) == "else" ||
                    (file.is(*before, tok::r_paren) && endsHead(file, *before)));
}

Range operandEndingAt(const SourceFile &file, size_t token) {
  size_t first = token;
  while (!startsMacro(file, first)) {
    if (file.is(first, tok::r_paren) || file.is(first, tok::r_square)) {
      first = opening(file, first);
      StringRef before = file.spelling(first - 1);
      bool follows =
          file.is(first - 1, tok::raw_identifier)
              ? !isAmong(before, {"if", "while", "return", "else"})
              : before == "]" ||
                    (before == ")" && (file.is(first, tok::l_square) || calleeBefore(file, first)));
      if (!follows || startsMacro(file, first))
        break;
      --first;
    } else if (first > 1 && isAmong(file.spelling(first - 1), {".", "->", "::", "##"})) {
      first -= 2;
    } else {
      break;
    }
  }
  return file.span(first, token);
}

} // namespace thcm
