#include "matchers/core/Expression.h"

#include "matchers/core/Legacy.h"
#include "matchers/core/Macros.h"
#include "matchers/core/Outline.h"
#include "matchers/core/Pattern.h"

namespace thcm {
namespace {

bool mayExpand(const Tree &tree, const SourceFile &file, size_t token) {
  return isMacroParameter(file, token) || tree.definesMacro(file.spelling(token));
}

bool anyOutsideBrackets(const SourceFile &file, Range code, llvm::function_ref<bool(size_t)> test) {
  for (size_t i = file.tokenAt(code.begin), end = file.tokenAt(code.end); i < end; ++i)
    if (file.is(i, tok::l_paren) || file.is(i, tok::l_square))
      i = closing(file, i).value_or(end);
    else if (test(i))
      return true;
  return false;
}

Operand operandOfTokens(const Tree &tree, const SourceFile &file, Range expression) {
  Operand operand{.end = expression.end,
                  .precedence = Precedence::Postfix,
                  .effects = Effects::None,
                  .isPlain = true};
  if (anyOutsideBrackets(file, expression, [&](size_t i) { return mayExpand(tree, file, i); }))
    operand.precedence = Precedence::Assignment;
  for (size_t i = file.tokenAt(expression.begin); i < file.tokenAt(expression.end); ++i) {
    StringRef word = file.spelling(i), before = file.spelling(i - 1);
    bool isCall =
        word == "(" && file.tokens[i].begin > expression.begin &&
        (file.is(i - 1, tok::raw_identifier) || before == ">" || before == ")" || before == "]");
    if (word == "++" || word == "--" || precedenceOfOperator(word) == Precedence::Assignment)
      operand.effects = Effects::Certain;
    else if (isCall || mayExpand(tree, file, i))
      operand.effects = std::max(operand.effects, Effects::Possible);
    operand.isPlain &= !isCall;
    operand.readsTensors |= isCall;
  }
  operand.isNull = llvm::is_contained({"NULL", "nullptr", "0"}, file.slice(expression));
  operand.isConstant = !file.slice(expression).getAsDouble(operand.value);
  return operand;
}

/// Whether `expression` is at an edge of an argument of one of the tree's macros, which may put
/// anything beside it.
bool isAtEdgeOfArgument(const Tree &tree, const SourceFile &file, Range expression) {
  size_t first = file.tokenAt(expression.begin), last = file.tokenAt(expression.end - 1);
  if (!llvm::is_contained({"(", ","}, file.spelling(first - 1)) &&
      !llvm::is_contained({")", ","}, file.spelling(last + 1)))
    return false;
  for (auto i = previous(file, first); i; i = previous(file, *i)) {
    if (file.is(*i, tok::l_paren))
      return mayExpand(tree, file, *i - 1);
    if (llvm::is_contained({";", "{", "["}, file.spelling(*i)))
      break;
    if (file.is(*i, tok::r_paren) || file.is(*i, tok::r_square))
      i = opening(file, *i);
  }
  return false;
}

class Builder {
public:
  Builder(const RuleContext &context, Finding &finding, Range whole)
      : context(context), finding(finding), file(context.tree().file(finding.file)), whole(whole),
        reached(whole.begin) {}

  /// `others` are arguments that the pattern cannot name, such as the state.
  void build(ArrayRef<Range> operands, ArrayRef<Range> others, StringRef text, size_t firstLazy,
             bool isStatement) {
    Pattern pattern(text, operands.size());
    for (Range range : operands)
      parts.push_back({range, operandAt(context, file, range)});
    for (Range range : others)
      if (Operand operand = operandAt(context, file, range); operand.effects == Effects::Certain)
        parts.push_back({range, operand});
    for (const Pattern::Slot &slot : pattern.slots) {
      Part &part = parts[slot.operand];
      ++part.uses;
      part.isDisplaced |= slot.operand >= firstLazy && part.hasEffects();
      part.isDisplaced |= slot.isLate && (part.hasEffects() || part.operand.readsTensors);
    }
    std::vector<bool> stays = arrange(pattern);
    if (stays.size() == pattern.slots.size() &&
        llvm::none_of(parts, std::mem_fn(&Part::needsLocal)))
      writeInPlace(pattern, stays);
    else
      writeWithLocals(pattern, isStatement);
  }

private:
  struct Part {
    Range range;
    Operand operand;
    size_t uses = 0;
    /// Whether the pattern evaluates it at a time when that makes a difference.
    bool isDisplaced = false;
    std::string local;

    bool hasEffects() const { return operand.effects != Effects::None; }
    bool canBeCopied() const { return operand.isPlain && !hasEffects(); }
    bool needsLocal() const { return isDisplaced || (hasEffects() && uses != 1); }
  };

  /// Which slots keep their operand where it is written. The others get a copy of its text. The
  /// answer is short if one cannot.
  std::vector<bool> arrange(const Pattern &pattern) const {
    std::vector<bool> stays;
    unsigned taken = 0;
    for (auto [index, slot] : llvm::enumerate(pattern.slots)) {
      const Part &part = parts[slot.operand];
      auto mustPrecede = [&](const Pattern::Slot &later) {
        return parts[later.operand].range.begin <= part.range.begin &&
               !parts[later.operand].canBeCopied();
      };
      bool canStay = part.range.begin >= taken &&
                     llvm::none_of(llvm::drop_begin(pattern.slots, index + 1), mustPrecede);
      if (!canStay && !part.canBeCopied())
        break;
      stays.push_back(canStay);
      if (canStay)
        taken = part.range.end;
    }
    return stays;
  }

  void writeInPlace(const Pattern &pattern, const std::vector<bool> &stays) {
    Precedence demand = context.brackets()
                            .demandOn(file, whole)
                            .value_or(isAtEdgeOfArgument(context.tree(), file, whole)
                                          ? Precedence::Postfix
                                          : demandOfTokens(file, whole));
    Precedence result = pattern.precedence;
    if (pattern.slots.size() == 1 && pattern.slots[0].before.empty() && pattern.tail.empty())
      result = parts[pattern.slots[0].operand].operand.precedence;
    bool isBracketed = result < demand;
    pending = isBracketed ? "(" : "";
    for (auto [slot, staysHere] : llvm::zip(pattern.slots, stays)) {
      pending += slot.before;
      put(parts[slot.operand], slot.demand, staysHere);
    }
    finish(whole, pattern.tail + (isBracketed ? ")" : ""),
           isBracketed ? Precedence::Postfix : result);
  }

  /// The operands that cannot be copied stay where they are, as the values of local variables.
  /// Those are in a block, or in a lambda if the call is not a statement.
  void writeWithLocals(const Pattern &pattern, bool isStatement) {
    Range line = file.lineAt(whole.begin);
    bool takesLines = isStatement && file.slice({line.begin, whole.begin}).trim().empty();
    std::string outer = takesLines ? lineBreak(file, whole.begin) : " ";
    std::string inner = takesLines ? outer + "  " : outer;
    pending = isStatement ? "{" : "[&] {";
    auto inOrder = llvm::to_vector(llvm::make_pointer_range(parts));
    llvm::sort(inOrder,
               [](const Part *a, const Part *b) { return a->range.begin < b->range.begin; });
    for (Part *part : inOrder) {
      if (part->uses == 0 ? !part->hasEffects() : part->canBeCopied() && !part->isDisplaced)
        continue;
      if (part->uses > 0)
        part->local = freshName(part - parts.data());
      pending += inner + (part->uses > 0 ? "auto " + part->local + " = " : "(void)");
      put(*part, part->uses > 0 ? Precedence::Assignment : Precedence::Signed, /*stays=*/true);
      pending += ";";
    }
    pending += inner + (isStatement ? "" : "return ");
    for (const Pattern::Slot &slot : pattern.slots) {
      pending += slot.before + parts[slot.operand].local;
      if (parts[slot.operand].local.empty())
        put(parts[slot.operand], slot.demand, /*stays=*/false);
    }
    Range all = whole;
    if (isStatement)
      all.end = file.tokens[file.tokenAt(whole.end)].end;
    finish(all, pattern.tail + ";" + outer + (isStatement ? "}" : "}()"), Precedence::Postfix);
  }

  std::string freshName(long index) const {
    std::string name = "arg" + std::to_string(index);
    auto isTaken = [&] {
      return file.slice(whole).contains(name) || context.tree().isNamedInMacro(name);
    };
    while (isTaken())
      name += '_';
    return name;
  }

  void put(const Part &part, Precedence demand, bool stays) {
    bool isBracketed = part.operand.precedence < demand;
    pending += isBracketed ? "(" : "";
    if (stays) {
      replaceGap({std::exchange(reached, part.range.end), part.range.begin},
                 std::exchange(pending, {}));
      if (part.range != whole)
        finding.demands.push_back({part.range, isBracketed ? Precedence::Assignment : demand});
    } else {
      pending += file.slice(part.range);
    }
    pending += isBracketed ? ")" : "";
  }

  void finish(Range all, const std::string &tail, Precedence result) {
    replaceGap({reached, all.end}, pending + tail);
    finding.results.push_back({whole, result});
  }

  /// Replaces the code between two operands, and keeps its comments and its line break.
  void replaceGap(Range gap, StringRef text) {
    if (gap.empty()) {
      if (!text.empty())
        finding.edits.push_back({file.path, gap, text.str(), whole});
      return;
    }
    size_t first = file.tokenAt(gap.begin), end = file.tokenAt(gap.end);
    if (text == ", " && end == first + 1 && file.is(first, tok::comma))
      return;
    StringRef lineBreak;
    std::string kept;
    for (size_t i = first; i < file.tokens.size() && file.tokens[i].begin <= gap.end; ++i) {
      StringRef space =
          file.slice({std::max(gap.begin, i ? file.tokens[i - 1].end : 0), file.tokens[i].begin});
      if (space.contains('/'))
        kept += space;
      else if (space.contains('\n'))
        lineBreak = space;
    }
    if (kept.empty() && (text.ends_with(", ") || precedenceOfOperator(text.trim(' '))))
      kept = lineBreak;
    finding.replace(gap, (kept.empty() ? text : text.rtrim(' ')) + kept);
  }

  const RuleContext &context;
  Finding &finding;
  const SourceFile &file;
  const Range whole;
  std::vector<Part> parts;
  /// The end of the last operand that stays, and the new text since then.
  unsigned reached;
  std::string pending;
};

} // namespace

Operand operandAt(const RuleContext &context, const SourceFile &file, Range expression) {
  std::vector<Operand> instances = operandsAt(context.facts(), file, expression);
  Operand all =
      instances.empty() ? operandOfTokens(context.tree(), file, expression) : instances.front();
  for (const Operand &one : instances) {
    if (one.type != all.type)
      all.type.clear();
    if (one.parameterType != all.parameterType)
      all.parameterType.clear();
    all.precedence = std::min(all.precedence, one.precedence);
    all.effects = std::max(all.effects, one.effects);
    all.isPlain &= one.isPlain;
    all.readsTensors |= one.readsTensors;
    all.isNull &= one.isNull;
    all.isConstant &= one.isConstant && one.value == all.value;
    all.variable = one.variable == all.variable ? all.variable : 0;
  }
  // Any expression may be given for a macro's parameter, also by code that no parse reached.
  if (anyOutsideBrackets(file, expression, [&](size_t i) { return isMacroParameter(file, i); }))
    all.precedence = Precedence::Assignment;
  else if (instances.empty())
    all.precedence = std::min(all.precedence, precedenceOfTokens(file, expression));
  all.precedence = context.brackets().resultOf(file, expression).value_or(all.precedence);

  // What a macro expands to is edited in that macro, so only the operand's own tokens count.
  size_t first = file.tokenAt(expression.begin), end = file.tokenAt(expression.end);
  all.isPlain |= end == first + 1 && isMacroParameter(file, first);
  all.isPlain &= !file.slice(expression).contains('\n');
  for (size_t i = first; i < end; ++i)
    all.isPlain &= !isLegacyName(file.spelling(i)) && !context.isEdited(file.at(i));
  return all;
}

bool isRepeatable(const RuleContext &context, const SourceFile &file, Range expression) {
  return operandAt(context, file, expression).effects == Effects::None;
}

bool isStatement(const RuleContext &context, const Call &call) {
  const SourceFile &file = *call.file;
  if (!file.is(call.close + 1, tok::semi) ||
      file.tokens[call.close + 1].directive != file.tokens[call.close].directive)
    return false;
  std::vector<CallFact> instances = context.facts().at<CallFact>(call.key());
  if (!instances.empty())
    return llvm::all_of(instances, std::mem_fn(&CallFact::isStatement));
  return call.isBlockStatement() || startsBody(file, call.first);
}

void rewrite(const RuleContext &context, Finding &finding, const Call &call,
             ArrayRef<Range> operands, StringRef pattern, size_t firstLazy) {
  llvm::SmallVector<Range> others;
  llvm::copy_if(call.args, std::back_inserter(others), [&](Range argument) {
    return llvm::none_of(operands, [&](Range operand) { return operand.overlaps(argument); });
  });
  Builder(context, finding, call.range())
      .build(operands, others, pattern, firstLazy, isStatement(context, call));
}

void rewrite(const RuleContext &context, Finding &finding, Range whole, ArrayRef<Range> operands,
             StringRef pattern) {
  Builder(context, finding, whole).build(operands, {}, pattern, SIZE_MAX, /*isStatement=*/false);
}

std::string substitute(StringRef pattern, ArrayRef<std::string> operands) {
  Pattern read(pattern, operands.size());
  std::string text;
  for (const Pattern::Slot &slot : read.slots) {
    const std::string &operand = operands[slot.operand];
    text += slot.before;
    text += Pattern(operand, 0).precedence < slot.demand ? "(" + operand + ")" : operand;
  }
  return text + read.tail;
}

} // namespace thcm
