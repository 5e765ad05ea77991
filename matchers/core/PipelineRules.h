// The rules that the tool's own stages report under. They have no `propose`.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm {

constexpr StringRef UnportedRule = "census/unported";
constexpr StringRef ParseErrorRule = "parse/error";

inline Rule unportedRule() {
  return {.name = UnportedRule,
          .summary = "Reports each legacy name that no rule ports.",
          .why = "Nothing is missed: the census reads the raw tokens of every file, inactive "
                 "branches and macro bodies included, comments and strings not.",
          .limits = "It goes by spelling. A name that the tree defines for itself is not reported, "
                    "and nor is anything in a tree that holds THC.",
          .scope = Scope::Everywhere};
}

inline Rule parseErrorRule() {
  return {.name = ParseErrorRule,
          .summary = "Reports a file that Clang cannot read, or that still has an error after the "
                     "port.",
          .why = "A file whose first error is a syntax error is left as it is. After any other "
                 "error, the code that Clang did understand is ported.",
          .limits = "Only files that reach legacy code are parsed. Name a missing header's folder "
                    "with -I, and a missing macro with -D.",
          .scope = Scope::Everywhere,
          .selection = Selection::Always,
          .isGrave = true};
}

} // namespace thcm
