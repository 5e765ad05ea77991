#include "matchers/tensor/Rewrite.h"

#include "matchers/core/Legacy.h"
#include "matchers/core/Outline.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::tensor {
namespace {

/// An argument in a pattern, and the text before it.
struct Slot {
  std::string before;
  Range argument;
  /// Whether the argument stays where it is written. Otherwise its text is copied.
  bool stays = false;
};

bool mayBePorted(StringRef word) {
  return isLegacyName(word) ||
         llvm::is_contained({"?", "!", "==", "!=", "&&", "||", "NULL", "nullptr"}, word);
}

bool isField(StringRef word) {
  return llvm::is_contained({"size", "stride", "nDimension", "storage", "storageOffset", "data"},
                            word);
}

/// Whether a copy of the argument's text is as good as the argument: it has no side effect, and
/// nothing in it will be ported.
bool isPlain(const SourceFile &file, Range argument) {
  for (size_t i = file.tokenAt(argument.begin); i < file.tokenAt(argument.end); ++i)
    if (StringRef word = file.spelling(i);
        mayBePorted(word) || (word == "->" && isField(file.spelling(i + 1))))
      return false;
  return isRepeatable(file, argument) && !file.slice(argument).contains('\n');
}

/// The slots of `pattern`. What follows the last is left in `tail`.
std::vector<Slot> slotsOf(const SourceFile &file, ArrayRef<Range> args, StringRef pattern,
                          std::string &tail) {
  std::vector<Slot> slots;
  for (size_t at; (at = pattern.find('$')) != StringRef::npos;) {
    Slot slot{std::exchange(tail, {}), args[pattern[at + 1] - '0']};
    slot.before += pattern.take_front(at);
    pattern = pattern.drop_front(at + 2);
    if (pattern.consume_front("*"))
      slot.argument.end = args.back().end;
    if ((pattern.starts_with(".") || pattern.starts_with("[")) &&
        !takesMember(file, slot.argument)) {
      slot.before += '(';
      tail = ")";
    }
    slots.push_back(std::move(slot));
  }
  tail += pattern;
  return slots;
}

/// Leaves as many arguments in place as it can. It fails if one that must stay cannot.
bool arrange(const SourceFile &file, std::vector<Slot> &slots) {
  unsigned reached = 0;
  for (auto [index, slot] : llvm::enumerate(slots)) {
    Range argument = slot.argument;
    slot.stays = argument.begin >= reached &&
                 llvm::none_of(llvm::drop_begin(slots, index + 1), [&](const Slot &later) {
                   return later.argument.begin <= argument.begin && !isPlain(file, later.argument);
                 });
    if (slot.stays)
      reached = argument.end;
    else if (!isPlain(file, argument))
      return false;
  }
  return true;
}

/// Replaces the code between two arguments, and keeps its comments and its line break.
void replaceGap(Finding &finding, const SourceFile &file, Range gap, StringRef text) {
  StringRef lineBreak;
  std::string kept;
  for (size_t i = file.tokenAt(gap.begin);
       i < file.tokens.size() && file.tokens[i].begin <= gap.end; ++i) {
    StringRef space =
        file.slice({std::max(gap.begin, i ? file.tokens[i - 1].end : 0), file.tokens[i].begin});
    if (space.contains('/'))
      kept += space;
    else if (space.contains('\n'))
      lineBreak = space;
  }
  if (kept.empty() && text.ends_with(", "))
    kept = lineBreak;
  finding.replace(gap, (kept.empty() ? text : text.rtrim(' ')) + kept);
}

/// `[](auto x0, auto x1) { return PATTERN; }($0, $1)`.
std::string asLambda(StringRef pattern, size_t count) {
  std::string body = pattern.str();
  llvm::replace(body, '$', 'x');
  std::vector<std::string> parameters;
  parameters.reserve(count);
  for (size_t i = 0; i < count; ++i)
    parameters.push_back("auto x" + std::to_string(i));
  return "[](" + llvm::join(parameters, ", ") + ") { return " + body + "; }($0*)";
}

bool isLink(const SourceFile &file, size_t token) {
  return file.is(token, tok::period) || file.is(token, tok::arrow) ||
         file.is(token, tok::coloncolon) || file.is(token, tok::hashhash);
}

} // namespace

void rewrite(Finding &finding, const Call &call, ArrayRef<Range> args, StringRef pattern) {
  const SourceFile &file = *call.file;
  std::string text, tail;
  std::vector<Slot> slots = slotsOf(file, args, pattern, tail);
  if (!arrange(file, slots))
    return rewrite(finding, call, args, asLambda(pattern, args.size()));
  unsigned from = call.callee.begin;
  for (const Slot &slot : slots) {
    text += slot.before;
    if (slot.stays)
      replaceGap(finding, file, {std::exchange(from, slot.argument.end), slot.argument.begin},
                 std::exchange(text, {}));
    else
      text += file.slice(slot.argument);
  }
  replaceGap(finding, file, {from, call.range().end}, text + tail);
}

bool takesMember(const SourceFile &file, Range expression) {
  size_t last = file.tokenAt(expression.end - 1);
  // A macro's parameter stood before `->` or as an argument, so it may be any expression.
  return operandEndingAt(file, last) == expression &&
         (!macroAround(file, last) || file.is(last, tok::r_paren));
}

Range operandEndingAt(const SourceFile &file, size_t token) {
  size_t first = token;
  for (;;) {
    if (file.is(first, tok::r_paren) || file.is(first, tok::r_square)) {
      first = opening(file, first);
      StringRef before = file.spelling(first - 1);
      const Directive *macro = macroAround(file, first);
      bool follows =
          file.is(first - 1, tok::raw_identifier)
              ? !llvm::is_contained({"if", "while", "return", "else"}, before)
              : before == "]" ||
                    (before == ")" && (file.is(first, tok::l_square) || calleeBefore(file, first)));
      if (!follows || (macro && opening(file, first - 1) <= macro->first + 3))
        break;
      --first;
    } else if (isLink(file, first - 1)) {
      first -= 2;
    } else {
      break;
    }
  }
  return file.span(first, token);
}

Range operandStartingAt(const SourceFile &file, size_t token) {
  size_t last = token + file.is(token, tok::star);
  for (;;) {
    if (file.is(last, tok::l_paren) || file.is(last, tok::l_square))
      last = closing(file, last).value_or(last + 1);
    if (file.is(last + 1, tok::l_paren) || file.is(last + 1, tok::l_square))
      ++last;
    else if (isLink(file, last + 1))
      last += 2;
    else
      return file.span(token, last);
  }
}

bool isNull(StringRef expression) {
  return expression == "NULL" || expression == "nullptr" || expression == "0";
}

bool isComparedWithTwoOrMore(const SourceFile &file, size_t last) {
  unsigned constant = 0;
  return llvm::is_contained({"==", "!=", "<", "<=", ">", ">="}, file.spelling(last + 1)) &&
         !file.spelling(last + 2).getAsInteger(10, constant) && constant >= 2 &&
         !file.is(last + 3, tok::minus);
}

} // namespace thcm::tensor
