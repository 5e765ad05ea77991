#include "matchers/cwrap/Marks.h"

namespace thcm::cwrap {
namespace {

/// What has happened to the first operand at some point of a call operator.
struct Written {
  bool maybe = false, surely = false;
};

class Walker {
public:
  Walker(const SourceFile &code, std::vector<StringRef> operands)
      : code(code), operands(std::move(operands)) {}

  bool needsAddresses = false, reads = false;

  /// Walks the statement at `at`, and moves past it.
  Written statement(size_t &at, Written before) {
    if (code.is(at, tok::l_brace)) {
      size_t end = closing(code, at).value_or(at);
      for (++at; at < end;)
        before = statement(at, before);
      at = end + 1;
      return before;
    }
    size_t first = at;
    if (code.spelling(at) == "if") {
      at = closing(code, at + 1).value_or(at) + 1;
      before = expression(first + 1, at, before);
      Written then = statement(at, before), otherwise = before;
      if (code.spelling(at) == "else")
        otherwise = statement(++at, before);
      return {then.maybe || otherwise.maybe, then.surely && otherwise.surely};
    }
    while (at < code.tokens.size() && !code.is(at, tok::semi))
      ++at;
    return expression(first, at++, before);
  }

private:
  Written expression(size_t first, size_t end, Written written) {
    static constexpr StringRef Jumps[] = {"for",  "while",  "do", "switch",
                                          "goto", "return", "{",  "#"};
    // A call that is made for its effects may take references.
    bool isBareCall = code.is(first, tok::raw_identifier) && code.is(end - 1, tok::r_paren) &&
                      !code.slice(code.span(first, end - 1)).contains('=');
    Written after = written;
    for (size_t i = first; i < end; ++i) {
      needsAddresses |= llvm::is_contained(Jumps, code.spelling(i));
      if (!llvm::is_contained(operands, code.spelling(i)) || isMember(code, i))
        continue;
      bool isFirst = code.spelling(i) == operands[0];
      size_t left = i - 2, right = i + 1;
      while (code.is(left, tok::l_paren) && code.is(right, tok::r_paren))
        --left, ++right;
      StringRef next = code.spelling(right);
      bool assigns = next == "=" || (next.ends_with("=") && !isComparison(next));
      needsAddresses |= isBareCall || !code.is(i - 1, tok::star) || isSubtle(left, right) ||
                        (!isFirst && (assigns || written.maybe)) || (assigns && left + 1 != first);
      reads |= isFirst && next != "=" && !written.surely;
      if (assigns)
        after = {true, true};
    }
    return after;
  }

  static bool isComparison(StringRef word) {
    return word == "==" || word == "!=" || word == "<=" || word == ">=";
  }

  /// Whether the tokens around `*p` do more than read or assign it.
  bool isSubtle(size_t left, size_t right) const {
    static constexpr StringRef Postfix[] = {"++", "--", "[", ".", "->"};
    bool takesAddress = code.is(left, tok::amp) && !code.is(left - 1, tok::raw_identifier);
    return takesAddress || code.is(left, tok::plusplus) || code.is(left, tok::minusminus) ||
           llvm::is_contained(Postfix, code.spelling(right));
  }

  const SourceFile &code;
  std::vector<StringRef> operands;
};

bool declaresReference(const Definition &definition) {
  const SourceFile &code = *definition.code;
  for (size_t i = definition.first; i < definition.last; ++i)
    if (code.is(i, tok::amp) && code.is(i + 1, tok::raw_identifier) &&
        StringRef("=,)").contains(code.spelling(i + 2)))
      return true;
  return false;
}

} // namespace

StringRef firstOperandMark(const Reach &reach, StringRef name, size_t operands) {
  if (llvm::any_of(reach.own, [](auto *one) { return declaresReference(*one); }))
    return "";
  StringRef mark;
  for (const Definition *functor : reach.named(name)) {
    const SourceFile &code = *functor->code;
    bool found = false;
    for (size_t i = functor->first; i < functor->last; ++i) {
      if (code.spelling(i) != "operator" || !code.is(i + 3, tok::l_paren))
        continue;
      Definition call{.code = &code, .first = i, .last = functor->last, .open = i + 3};
      std::vector<StringRef> names;
      for (const Parameter &parameter : call.parameters())
        names.push_back(parameter.name);
      if (names.size() != operands)
        continue;
      Walker walker(code, names);
      size_t body = call.bodyToken();
      Written written = walker.statement(body, {});
      if (walker.needsAddresses)
        return "";
      found = true;
      mark = walker.reads || !written.surely || mark == "inout" ? "inout" : "out";
    }
    if (!found)
      return "";
  }
  return mark;
}

} // namespace thcm::cwrap
