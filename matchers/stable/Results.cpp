#include "matchers/stable/Results.h"

namespace thcm::stable {

Results::Results(const Facts &facts, const Module &module) {
  for (const Location &place : facts.places<Returns>())
    if (module.has(place.file))
      for (const Returns &function : facts.at<Returns>(place))
        for (const Term &value : function.values)
          values.emplace(function.function, value);
}

std::optional<std::string> Results::of(const std::string &function,
                                       ArrayRef<std::string> arguments) {
  if (!entered.insert(function).second)
    return std::nullopt;
  std::set<std::optional<std::string>> all;
  for (const auto &value : llvm::make_range(values.equal_range(function)))
    all.insert(written(value.second, arguments));
  entered.erase(function);
  return all.size() == 1 ? *all.begin() : std::nullopt;
}

std::optional<std::string> Results::written(const Term &term, ArrayRef<std::string> arguments) {
  std::vector<std::string> parts;
  parts.reserve(term.parts.size());
  for (const Term &part : term.parts)
    parts.push_back(written(part, arguments).value_or(""));
  if (!term.callee.empty())
    return of(term.callee, parts);
  std::string text = term.parameter ? arguments[*term.parameter] : term.text;
  if (text.empty() || llvm::is_contained(parts, ""))
    return std::nullopt;
  size_t at = 0;
  for (const std::string &part : parts) {
    at = text.find('@', at);
    text.replace(at, 1, part);
    at += part.size();
  }
  return text;
}

} // namespace thcm::stable
