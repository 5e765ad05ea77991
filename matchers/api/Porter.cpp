#include "matchers/api/Porter.h"

#include "matchers/api/Scalars.h"
#include "matchers/api/Slots.h"
#include "matchers/api/Table.h"
#include "matchers/core/Declarations.h"
#include "matchers/core/Expression.h"
#include "matchers/core/Version.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace thcm::api {
namespace {

/// The first month in which THC took a state.
constexpr unsigned StateCame = 201501;

/// The later ones are tried if no row fits more closely.
enum class Fit {
  Exact,
  /// C takes a function that is not declared to give an int, so a type may mislead.
  ByCount,
  /// A macro may hide some arguments of a call that only changes its name.
  ByName
};

/// What Clang says of a use's arguments.
class Arguments {
public:
  Arguments(const RuleContext &context, const Use &use)
      : context(context), file(*use.file),
        ranges(use.args ? ArrayRef<Range>(*use.args) : ArrayRef<Range>()) {
    for (Range range : ranges)
      instances.push_back(operandsAt(context.facts(), file, range));
  }

  bool areTyped() const {
    return llvm::all_of(llvm::seq(ranges.size()), [&](size_t index) {
      return has(index, [](const Operand &) { return true; });
    });
  }

  /// Whether nothing that is known of them speaks against the choice.
  bool suit(const Choice &choice, bool takesState, Fit fit) const {
    const Row &row = *choice.row;
    auto isState = [](const Operand &one) { return StringRef(one.type).contains("THCState"); };
    auto isOther = [&](const Operand &one) { return !isState(one) && !one.isNull; };
    if (choice.skipped > ranges.size() || (takesState && !choice.skipped && has(0, isState)))
      return false;
    if (!row.takes(ranges.size() - choice.skipped) && (fit != Fit::ByName || row.replacesCall()))
      return false;
    if (fit == Fit::Exact && choice.skipped && has(0, isOther))
      return false;
    for (size_t i = 0; fit == Fit::Exact && i < row.params.size(); ++i)
      if (has(i + choice.skipped, [&](const Operand &one) { return clash(one, row.params[i]); }))
        return false;
    return !row.when || satisfy(*row.when, ranges.drop_front(choice.skipped));
  }

private:
  bool has(size_t index, llvm::function_ref<bool(const Operand &)> test) const {
    return index < instances.size() &&
           llvm::any_of(
               instances[index],
               [&](const Operand &one) { return !one.type.empty() && test(one); });
  }

  static bool clash(const Operand &operand, const Type &param) {
    if (param.kind == Type::Handle)
      return isNumber(operand.type) && !operand.isNull;
    return param.kind > Type::Pointer && StringRef(operand.type).ends_with("*");
  }

  bool satisfy(const Condition &when, ArrayRef<Range> operands) const {
    if (when.slot >= operands.size())
      return false;
    const Range range = operands[when.slot];
    if (when.test == Condition::IsSameAs)
      return when.value < operands.size() &&
             file.slice(range) == file.slice(operands[when.value]) &&
             isRepeatable(context, file, range);
    const Operand operand = operandAt(context, file, range);
    if (when.test == Condition::IsNull)
      return operand.isNull;
    if (when.test == Condition::IsAtLeast)
      return operand.isConstant && operand.value >= when.value;
    return operand.isConstant && (operand.value == when.value) == (when.test == Condition::Equals);
  }

  const RuleContext &context;
  const SourceFile &file;
  ArrayRef<Range> ranges;
  std::vector<std::vector<Operand>> instances;
};

std::vector<Choice> candidatesFor(const Use &use, const Arguments &args, Fit fit) {
  // A row with a condition is a neater form of one without, and so comes first.
  std::vector<Choice> found, general;
  for (const Row *row : rowsFor(use)) {
    const bool takesState = row->takesState || use.takesState;
    if (!use.args && (takesState || row->replacesCall()))
      continue;
    for (const Choice &choice : {Choice{row, 1}, Choice{row, 0}}) {
      const bool existed = choice.skipped ? takesState && row->period.until >= StateCame
                                          : !takesState || row->period.since < StateCame;
      if (existed && args.suit(choice, takesState, fit))
        (row->when ? found : general).push_back(choice);
    }
  }
  llvm::append_range(found, general);
  return found;
}

unsigned distance(Period period, unsigned month) {
  return month < period.since ? period.since - month : month - std::min(month, period.until);
}

/// Whether two choices read the arguments alike.
bool haveOneShape(const Choice &a, const Choice &b) {
  auto isHandle = [](const Type &type) { return type.kind == Type::Handle; };
  return a.skipped == b.skipped && llvm::equal(llvm::map_range(a.row->params, isHandle),
                                               llvm::map_range(b.row->params, isHandle));
}

std::string elementOf(const Row &row, const Use &use) {
  if (!use.element.empty())
    return use.element;
  return row.dtypes.size() == 1 ? (*row.dtypes.begin())->type.str() : "real";
}

} // namespace

std::string withCasts(StringRef code, const std::map<size_t, std::string> &casts, size_t count) {
  std::string text;
  for (size_t at; (at = code.find('$')) != StringRef::npos;) {
    text += code.take_front(at);
    size_t slot = code[at + 1] - '0';
    code = code.drop_front(at + 2);
    auto next = [&] {
      const std::string name = "$" + std::to_string(slot);
      const auto cast = casts.find(slot++);
      return cast == casts.end() ? name : "static_cast<" + cast->second + ">(" + name + ")";
    };
    if (!code.consume_front("*")) {
      text += next();
      continue;
    }
    std::vector<std::string> parts;
    while (casts.lower_bound(slot) != casts.end())
      parts.push_back(next());
    if (slot < count || parts.empty())
      parts.push_back(next() + "*");
    text += llvm::join(parts, ", ");
  }
  return text + code.str();
}

std::vector<const Row *> rowsFor(const Use &use) {
  std::vector<const Row *> rows = table().rowsFor(use.symbol);
  std::erase_if(rows, [&](const Row *row) {
    auto serves = [&](const Dtype *dtype) { return row->dtypes.contains(dtype); };
    return (use.device && !row->devices.contains(*use.device)) ||
           (!use.dtypes.empty() && llvm::none_of(use.dtypes, serves));
  });
  return rows;
}

Use Use::of(const RuleContext &context, const Mention &name) {
  Use use{.symbol = name.name, .file = name.file, .name = name.range(), .whole = name.range()};
  use.call = context.declarations().functionAt(name) ? std::nullopt : callOf(name);
  if (use.call) {
    use.whole = use.call->range();
    use.args.emplace(use.call->args.begin(), use.call->args.end());
  }
  return use;
}

std::string codeFor(const Row &row, const Use &use) {
  return substituted(row.to()->code, {{'T', elementOf(row, use)},
                                      {'A', use.accumulator},
                                      {'D', !use.device                  ? "device"
                                            : use.device == Device::Cuda ? "at::kCUDA"
                                                                         : "at::kCPU"}});
}

std::string headOf(StringRef code) {
  if (code.find_first_of("$(") == StringRef::npos)
    return code.str();
  const StringRef callee = code.drop_until([](char c) { return llvm::isAlpha(c) || c == '_'; });
  if (callee.empty())
    return code.starts_with("(") ? "its formula, spelled out" : "the operator";
  if (callee.starts_with("static_cast"))
    return "a static_cast";
  return (code.starts_with("$") ? "Tensor::" : "") +
         callee.take_until([](char c) { return c == '(' || c == '<'; }).str();
}

const Era &Porter::era() {
  if (!knownEra)
    knownEra = eraOf(context);
  return *knownEra;
}

std::optional<Choice> Porter::choose(const Use &use) {
  const Arguments args(context, use);
  for (Fit fit : {Fit::Exact, Fit::ByCount, Fit::ByName}) {
    const std::vector<Choice> all = candidatesFor(use, args, fit);
    if (all.empty())
      continue;
    // Of rows that suit alike, the first serves all the dtypes that the code is compiled for.
    const bool isTimeless = llvm::all_of(all, [&](const Choice &one) {
      return one.skipped == all.front().skipped && one.row->period.until == Period().until;
    });
    return isTimeless ? all.front() : byEra(all, fit == Fit::Exact && args.areTyped());
  }
  return std::nullopt;
}

Choice Porter::byEra(ArrayRef<Choice> all, bool areTyped) {
  const Era &when = era();
  Choice best = *std::ranges::min_element(all, {}, [&](const Choice &choice) {
    return std::pair((choice.skipped > 0) != when.hasState(),
                     distance(choice.row->period, when.month));
  });
  const Period period = best.row->period;
  auto isRival = [&](const Choice &other) {
    return other.row->period.overlaps(when.possible) && !other.row->period.overlaps(period) &&
           other.row->to()->code != best.row->to()->code;
  };
  if (!areTyped && !llvm::all_of(all, [&](const Choice &one) { return haveOneShape(best, one); }))
    best.doubt = "the arguments' types are not known, so their order is taken from the tree's era";
  else if (llvm::any_of(all, isRival))
    best.doubt = "this is TH's meaning in " + std::to_string(when.month / 100) +
                 ", and the tree does not show that it is of that year; give --era";
  else if (period.until / 100 < when.possible.since / 100)
    best.doubt = "this is TH's meaning until " + std::to_string(period.until / 100) +
                 ", and the tree is later";
  return best;
}

void Porter::write(Finding &finding, const Use &use, const Choice &choice) {
  const Row &row = *choice.row;
  std::string code = codeFor(row, use);
  if (!row.replacesCall()) {
    finding.replace(code.empty() ? withOwnLines(*use.file, use.name) : use.name, code);
    if (choice.skipped && use.call)
      finding.remove(use.call->argsWithSeparators(0, 1));
    conclude(finding, use, choice);
    return;
  }

  const std::vector<Range> all = use.args.value_or(std::vector<Range>());
  const ArrayRef<Range> operands = ArrayRef(all).drop_front(choice.skipped);
  std::map<size_t, std::string> casts;
  for (auto [index, param] : llvm::enumerate(row.params)) {
    const std::string type = param.kind == Type::Real      ? elementOf(row, use)
                             : param.kind == Type::Accreal ? use.accumulator
                                                           : "int64_t";
    if (needsCast(param.kind, operandsAt(context.facts(), *use.file, operands[index]), type,
                  StringRef(code).contains("({$")))
      casts[index] = type;
  }
  if (use.isAmbiguous && (!casts.empty() || StringRef(row.to()->code).contains("<$"))) {
    finding.manual(use.file->slice(use.name) +
                   " has several dtypes in this tree; name the one that it has here");
    return;
  }
  code = (use.isNegated ? "!" : "") + withCasts(code, casts, operands.size());
  if (use.call)
    rewrite(context, finding, *use.call, operands, code);
  else
    rewrite(context, finding, use.whole, operands, code);
  conclude(finding, use, choice);
}

void Porter::conclude(Finding &finding, const Use &use, const Choice &choice) {
  const Row &row = *choice.row;
  for (const std::string &header : row.to()->headers)
    finding.need(header);
  llvm::append_range(finding.libraries, row.to()->libraries);
  // PyTorch's TH always counted from 0.
  const bool hasCaveat = row.hasCaveatFor(use.dtypes.empty() ? row.dtypes : use.dtypes) &&
                         (row.caveat != Caveat::Indices || !era().isPyTorch);
  finding.mayRound |= hasCaveat && row.caveat == Caveat::Rounding;
  const std::string code = codeFor(row, use);
  std::vector<std::string> parts = {code.empty() ? "removed" : "now " + headOf(code)};
  if (hasCaveat)
    parts.push_back(row.note);
  if (row.needsTorch > context.baseline().torch)
    parts.push_back("that needs PyTorch " + spelledVersion(row.needsTorch) +
                    ", so keep the old form under a test of TORCH_VERSION_MINOR");
  if (!choice.doubt.empty())
    parts.push_back(choice.doubt);
  parts.size() > 1 ? finding.review(llvm::join(parts, "; ")) : finding.exact(parts.front());
}

bool Porter::port(Finding &finding, const Use &use) {
  const std::optional<Choice> choice = choose(use);
  if (choice)
    write(finding, use, *choice);
  return choice.has_value();
}

} // namespace thcm::api
