// Two rules may rewrite a call and its argument, in either order. Whichever comes second finds here
// what the first one did, and adds the brackets.
#pragma once

#include "matchers/core/Finding.h"

namespace thcm {

class Brackets {
public:
  void record(const Finding &finding) {
    for (auto [range, precedence] : finding.results)
      results[{finding.file, range.begin, range.end}] = precedence;
    for (auto [range, precedence] : finding.demands)
      demands[{finding.file, range.begin, range.end}] = precedence;
  }

  /// How tightly the expression binds now that it is rewritten.
  std::optional<Precedence> resultOf(const SourceFile &file, Range range) const {
    return find(results, file, range);
  }
  /// How tightly it has to bind now that it is an operand of rewritten code.
  std::optional<Precedence> demandOn(const SourceFile &file, Range range) const {
    return find(demands, file, range);
  }

private:
  using ByPlace = std::map<std::tuple<std::string, unsigned, unsigned>, Precedence>;

  static std::optional<Precedence> find(const ByPlace &all, const SourceFile &file, Range range) {
    auto found = all.find({file.path, range.begin, range.end});
    return found == all.end() ? std::nullopt : std::optional(found->second);
  }

  ByPlace results, demands;
};

} // namespace thcm
