#include "matchers/core/Dtypes.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm {
namespace {

/// Evaluates a test that is made of `defined(THC_REAL_IS_*)`, `!`, `&&`, `||` and parentheses.
class Test {
public:
  Test(const SourceFile &file, const Directive &directive, const Dtype &dtype)
      : file(file), directive(directive), macro(dtype.name.upper()), next(directive.first + 2) {}

  std::optional<bool> evaluate() {
    if (directive.name == "else")
      return true;
    bool value = directive.name.ends_with("ndef") ? !either() : either();
    return understood && next == directive.last + 1 ? std::optional(value) : std::nullopt;
  }

private:
  bool accept(StringRef word) {
    bool found = next <= directive.last && file.spelling(next) == word;
    next += found;
    return found;
  }

  bool either() {
    bool value = both();
    while (accept("||"))
      value |= both();
    return value;
  }

  bool both() {
    bool value = operand();
    while (accept("&&"))
      value &= operand();
    return value;
  }

  bool operand() {
    if (accept("!"))
      return !operand();
    if (accept("defined"))
      return operand();
    if (accept("(")) {
      bool value = either();
      understood &= accept(")");
      return value;
    }
    StringRef name = file.spelling(next++);
    understood &= name.consume_front("THC_REAL_IS_") || name.consume_front("TH_REAL_IS_");
    return name == macro;
  }

  const SourceFile &file;
  const Directive &directive;
  std::string macro;
  size_t next;
  bool understood = true;
};

} // namespace

llvm::ArrayRef<Dtype> allDtypes() {
  static constexpr Dtype All[] = {{"Bool", "bool", false},    {"Byte", "uint8_t", false},
                                  {"Char", "int8_t", false},  {"Short", "int16_t", false},
                                  {"Int", "int32_t", false},  {"Long", "int64_t", false},
                                  {"Half", "at::Half", true}, {"Float", "float", true},
                                  {"Double", "double", true}, {"BFloat16", "at::BFloat16", true}};
  return All;
}

const Dtype *findDtype(StringRef name) {
  const Dtype *found = llvm::find_if(allDtypes(), [&](auto &dtype) { return dtype.name == name; });
  return found == allDtypes().end() ? nullptr : found;
}

Dtypes dtypesNamed(llvm::ArrayRef<std::string> names) {
  Dtypes dtypes;
  for (const Dtype &dtype : allDtypes())
    for (StringRef name : names)
      if (name == "all" || name == dtype.name ||
          name == (dtype.isFloating ? "floating_point" : "integral"))
        dtypes.insert(&dtype);
  return dtypes;
}

std::string typeList(const Dtypes &dtypes) {
  return llvm::join(llvm::map_range(dtypes, [](const Dtype *dtype) { return dtype->type; }), ", ");
}

std::optional<bool> isTaken(const SourceFile &file, int branch, const Dtype &dtype) {
  int last = branch;
  for (auto [index, other] : llvm::enumerate(file.branches))
    if (other.previous == last)
      last = static_cast<int>(index);
  int taken = None;
  for (int one = last; one != None; one = file.branches[one].previous) {
    auto holds = Test(file, file.directives[file.branches[one].directive], dtype).evaluate();
    if (!holds)
      return std::nullopt;
    if (*holds)
      taken = one;
  }
  return taken == branch;
}

bool isActive(const SourceFile &file, unsigned offset, const Dtype &dtype) {
  for (int branch = file.branchAt(offset); branch != None; branch = file.branches[branch].parent)
    if (!isTaken(file, branch, dtype).value_or(true))
      return false;
  return true;
}

std::string textFor(const SourceFile &file, Range range, const Dtype &dtype) {
  std::vector<bool> dropped(range.end - range.begin);
  auto drop = [&](unsigned begin, unsigned end) {
    for (unsigned i = file.lineAt(begin).begin; i < std::min(file.lineAt(end).end, range.end); ++i)
      dropped[i - range.begin] = true;
  };
  for (auto [index, branch] : llvm::enumerate(file.branches)) {
    Range test = file.span(file.directives[branch.directive]);
    auto taken =
        range.contains(test) ? isTaken(file, static_cast<int>(index), dtype) : std::nullopt;
    if (!taken)
      continue;
    drop(test.begin, *taken ? test.end - 1 : branch.body.end);
    drop(branch.body.end, branch.body.end);
  }
  std::string text;
  for (auto [byte, isDropped] : llvm::zip(file.slice(range), dropped))
    if (!isDropped && byte != '\r')
      text += byte;
  return text;
}

} // namespace thcm
