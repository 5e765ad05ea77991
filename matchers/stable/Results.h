// What a function returns, as Python that makes empty tensors of the same shapes.
#pragma once

#include "matchers/stable/Modules.h"

namespace thcm::stable {

/// A Python expression over a function's parameters.
struct Term {
  /// Each "@" stands for the next of `parts`. With no text and no other field, it is not known.
  std::string text;
  std::vector<Term> parts;
  /// For a call of one of the tree's functions, whose arguments are `parts`.
  std::string callee;
  std::optional<unsigned> parameter;

  bool operator==(const Term &) const = default;
  void fields(auto &visit) { visit(text, parts, callee, parameter); }
};

/// At a function's name.
struct Returns {
  static constexpr StringRef Kind = "stable/returns";

  std::string function;
  /// One for each `return`.
  std::vector<Term> values;

  void fields(auto &visit) { visit(function, values); }
};

void observeReturns(const ParsedUnit &unit, Facts &facts);

class Results {
public:
  Results(const Facts &facts, const Module &module);

  /// None unless every `return` gives the same. An empty argument is one that is not known.
  std::optional<std::string> of(const std::string &function, ArrayRef<std::string> arguments);

private:
  std::optional<std::string> written(const Term &term, ArrayRef<std::string> arguments);

  std::multimap<std::string, Term> values;
  std::set<std::string> entered;
};

} // namespace thcm::stable
