#include "matchers/stable/Operator.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::stable {
namespace {

/// "a" to "z", and then "aa".
std::string aliasName(size_t index) {
  constexpr size_t Letters = 26;
  return std::string(index / Letters + 1, static_cast<char>('a' + index % Letters));
}

StringRef whyNoFake(StringRef result, const Conduct &conduct, bool writes, bool isKnown) {
  if (!conduct.reshaped.empty())
    return "it may give an argument another shape";
  if (result == "()")
    return "";
  if (!conduct.returned.empty())
    return "its result may share memory with an argument";
  if (!isKnown || conduct.reshapes || !result.contains("Tensor"))
    return result.contains("Tensor") ? "the shapes of its results cannot be read from its code"
                                     : "its result is only known when it runs";
  return writes && result.contains("[]")
             ? "it both writes to an argument and returns a list, which PyTorch cannot compile"
             : "";
}

} // namespace

Operator operatorFor(const Bound &function, Writes &writes, Results &results) {
  const Conduct &conduct = *writes.of(function.key);
  std::vector<std::string> names, typed, untyped;
  size_t written = 0;
  for (auto [index, parameter] : llvm::enumerate(function.parameters)) {
    std::string type = parameter.type;
    if (type.starts_with("Tensor") && conduct.written.contains(index))
      type.insert(StringRef("Tensor").size(), "(" + aliasName(written++) + "!)");
    names.push_back(parameter.name);
    untyped.push_back(parameter.name + (parameter.value.empty() ? "" : "=" + parameter.value));
    typed.push_back(type + " " + untyped.back());
  }

  Operator made;
  const std::optional<std::string> value = results.of(function.key, names);
  if (value &&
      (function.result == "bool"
           ? value == "True" || value == "False"
           : function.result == "int" && llvm::all_of(StringRef(*value).ltrim('-'), llvm::isDigit)))
    made.constant = *value;
  const std::string result = made.constant.empty() ? function.result : "()";
  made.schema = function.name + "(" + llvm::join(typed, ", ") + ") -> " + result;
  made.whyNoFake = whyNoFake(result, conduct, written > 0, value.has_value());
  if (made.whyNoFake.empty())
    made.fake = result == "()" ? "lambda *args: None"
                               : "lambda " + llvm::join(untyped, ", ") + ": " + *value;
  return made;
}

} // namespace thcm::stable
