// Each use of PyTorch's unstable API, and what the stable target has for it.
#pragma once

#include "matchers/core/Facts.h"

namespace thcm {
class ParsedUnit;
} // namespace thcm

namespace thcm::stable {

/// At the last word of a name, or at an operator's sign.
struct Use {
  static constexpr StringRef Kind = "stable/use";

  /// As the tables have it.
  std::string symbol;
  /// What `code` replaces, and the parts of it that its slots stand for.
  Range whole;
  std::vector<Range> operands;
  Range templateArguments;
  std::string code;
  std::vector<std::string> headers;
  /// What may differ.
  std::string note;
  /// For an operator that goes through the dispatcher: the function that `code` calls.
  std::string wrapper;
  /// If it has no stable form, its name for a person.
  std::string obstacle;
  /// Whether it is in a template, which may never be instantiated to tell more.
  bool isGuess = false;

  void fields(auto &visit) {
    visit(symbol, whole, operands, templateArguments, code, headers, note, wrapper, obstacle,
          isGuess);
  }
};

void observeUses(const ParsedUnit &unit, Facts &facts);

} // namespace thcm::stable
