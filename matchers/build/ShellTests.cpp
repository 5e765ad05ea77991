#include "matchers/build/ShellTests.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace thcm::build {
namespace {

using Operand = std::optional<std::string>;

Operand operandOf(StringRef spelled, const ShellValues &values) {
  Variants variants = values.expand({.text = spelled.trim().trim("\"'").str()});
  return variants.size() == 1 ? pythonFor(variants[0].text) : std::nullopt;
}

bool isLiteral(StringRef python) { return !python.contains("os.environ"); }

std::optional<PythonTest> isSet(const Operand &operand, bool holds) {
  if (!operand)
    return std::nullopt;
  if (isLiteral(*operand))
    return PythonTest{"True", (*operand != literal("")) == holds};
  StringRef python = *operand;
  bool isPlain = !python.contains(" + ") && python.consume_back(R"(, ""))");
  return PythonTest{python.str() + (isPlain ? ")" : ""), holds};
}

std::optional<PythonTest> areEqual(const Operand &left, const Operand &right, bool holds) {
  if (!left || !right)
    return std::nullopt;
  if (isLiteral(*left) && isLiteral(*right))
    return PythonTest{"True", (left == right) == holds};
  if (*left == literal("") || *right == literal(""))
    return isSet(*left == literal("") ? right : left, !holds);
  return PythonTest{*left + " == " + *right, holds};
}

} // namespace

std::optional<PythonTest> shellTest(StringRef command, const ShellValues &values) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(command, words);
  llvm::ArrayRef<StringRef> rest = words;
  if (rest.size() < 2 || !llvm::is_contained({"[", "[[", "test"}, rest[0]))
    return std::nullopt;
  rest = rest.drop_front().drop_back(rest[0] != "test");
  bool holds = rest.empty() || rest[0] != "!";
  rest = rest.drop_front(!holds);
  auto operand = [&](size_t index) { return operandOf(rest[index], values); };
  if (rest.size() == 1)
    return isSet(operand(0), holds);
  if (rest.size() == 2 && (rest[0] == "-n" || rest[0] == "-z"))
    return isSet(operand(1), holds == (rest[0] == "-n"));
  // In double brackets, the right side is a pattern.
  if (rest.size() != 3 || rest[2].find_first_of("*?[") != StringRef::npos)
    return std::nullopt;
  bool isEqual = llvm::is_contained({"=", "==", "-eq"}, rest[1]);
  if (!isEqual && rest[1] != "!=" && rest[1] != "-ne")
    return std::nullopt;
  return areEqual(operand(0), operand(2), holds == isEqual);
}

std::optional<PythonTest> makeTest(StringRef line, const ShellValues &values) {
  static const llvm::Regex Defined("^if(n?)def[ \t]+([A-Za-z_0-9]+)$"),
      Equal("^if(n?)eq[ \t]*\\(([^,]*),([^,]*)\\)$"), Variable(R"(^\$[({]([A-Za-z_0-9]+)[)}]$)");
  auto operand = [&](StringRef spelled) -> Operand {
    llvm::SmallVector<StringRef> parts;
    Operand python = operandOf(spelled, values);
    if (python && isLiteral(*python) && Variable.match(spelled.trim(), &parts))
      return "os.environ.get(" + literal(parts[1]) + ", " + *python + ")";
    return python;
  };
  llvm::SmallVector<StringRef> parts;
  if (Defined.match(line, &parts))
    return isSet(operand(("$(" + parts[2] + ")").str()), parts[1].empty());
  if (Equal.match(line, &parts))
    return areEqual(operand(parts[2]), operand(parts[3]), parts[1].empty());
  return std::nullopt;
}

} // namespace thcm::build
