#include "matchers/error/Message.h"

#include "matchers/core/Outline.h"

namespace thcm::error {
namespace {

bool isUsedBeforeElse(const Tree &tree, const SourceFile &file, const Directive &macro) {
  for (const SourceFile *user : tree.companions(file))
    for (size_t i = 0; i < user->tokens.size(); ++i)
      if (user->spelling(i) == file.spelling(macro.first + 2)) {
        std::optional<Call> use = callOf({user, i, i});
        size_t last = use ? use->close : i;
        if (user->is(last + 1, tok::semi) && user->spelling(last + 2) == "else")
          return true;
      }
  return false;
}

/// Whether a stream prints `value` as printf's `conversion` does. It prints a character as a
/// letter, keeps a number's own sign, and stops at a null string.
bool printsAlike(const Operand &value, char conversion) {
  StringRef type = value.type;
  if (conversion == 's')
    return !value.isNull && (!value.variable || !type.ends_with("*"));
  if (conversion == 'g' || type.empty())
    return true;
  return !type.ends_with("char") && type.starts_with("unsigned") == (conversion == 'u');
}

struct Format {
  /// The letter of each conversion, and the text around them.
  std::string conversions;
  std::vector<std::string> pieces{1};
};

/// There is none if a conversion has a width or a precision, or is one that a stream lacks.
std::optional<Format> splitFormat(const SourceFile &file, Range format) {
  std::string text;
  for (size_t i = file.tokenAt(format.begin); i < file.tokenAt(format.end); ++i) {
    StringRef literal = file.spelling(i);
    // Joined, an escape at the end of one literal could swallow the start of the next.
    if (!literal.consume_front("\"") || !literal.consume_back("\"") || literal.contains("\\x") ||
        literal.contains("\\0") || literal.contains('\n'))
      return std::nullopt;
    text += literal;
  }
  Format split;
  std::vector<std::string> &pieces = split.pieces;
  for (StringRef rest = text; !rest.empty();) {
    if (rest.consume_front("%%")) {
      pieces.back() += '%';
    } else if (rest.consume_front("%")) {
      rest = rest.ltrim("ljzt");
      if (rest.empty() || !StringRef("diusg").contains(rest[0]))
        return std::nullopt;
      split.conversions += rest[0];
      rest = rest.drop_front();
      pieces.emplace_back();
    } else {
      pieces.back() += rest[0];
      rest = rest.drop_front();
    }
  }
  return split;
}

} // namespace

void portMessage(const Facts &facts, Finding &finding, const Call &call, size_t format) {
  const SourceFile &file = *call.file;
  ArrayRef<Range> values = ArrayRef(call.args).drop_front(format + 1);
  std::optional<Format> split = splitFormat(file, call.args[format]);
  auto differs = [&](Range value, char conversion) {
    return llvm::any_of(operandsAt(facts, file, value),
                        [&](const Operand &one) { return !printsAlike(one, conversion); });
  };
  if (!split || split->conversions.size() != values.size() ||
      !std::ranges::equal(values, split->conversions, std::not_fn(differs))) {
    finding.wrap({call.args[format].begin, call.args.back().end}, "aten_compat::format(", ")");
    finding.need("aten_compat/format.h");
    return;
  }
  if (!call.arg(format).contains('%'))
    return;
  // The values stay where they are, since other rules may edit them.
  if (split->pieces.front().empty())
    finding.remove({call.args[format].begin, values.front().begin});
  else
    finding.replace(call.args[format], "\"" + split->pieces.front() + "\"");
  for (auto [value, piece] : llvm::zip(values, llvm::drop_begin(split->pieces)))
    if (!piece.empty())
      finding.insert(value.end, ", \"" + piece + "\"");
}

void guardAgainstElse(const Tree &tree, Finding &finding, const Call &call) {
  const SourceFile &file = *call.file;
  if (file.is(call.close + 1, tok::semi) && file.spelling(call.close + 2) == "else")
    finding.wrap(file.span(call.first, call.close + 1), "{ ", " }");
  if (const Directive *macro = macroAround(file, call.close);
      macro && macro->last == call.close && isUsedBeforeElse(tree, file, *macro))
    finding.wrap(call.range(), "do { ", "; } while (0)");
}

} // namespace thcm::error
