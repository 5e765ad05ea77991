// The rules that the tool's own stages report under. They have no `propose`.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm {

constexpr StringRef UnportedRule = "census/unported";
constexpr StringRef ParseErrorRule = "parse/error";
constexpr StringRef CheckBuildRule = "check/build", CheckImportRule = "check/import";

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
          .summary = "Reports a file that does not compile after the port.",
          .why = "A file whose first error is a syntax error is left as it is. After any other "
                 "error, the code that Clang did understand is ported.",
          .limits = "Where Clang rejects a source of an extension, GCC or nvcc decides. Name a "
                    "missing header's folder with -I, and a missing macro with -D.",
          .scope = Scope::Everywhere,
          .selection = Selection::Always,
          .isGrave = true};
}

inline Rule checkBuildRule() {
  return {.name = CheckBuildRule,
          .summary = "Reports a build that fails under `thc-migrate check`.",
          .why = "Only the tree's own build shows what its scripts and the linker do.",
          .limits = "Each build gives its first error.",
          .scope = Scope::Everywhere};
}

inline Rule checkImportRule() {
  return {.name = CheckImportRule,
          .summary = "Reports a library that does not load, or a module that does not import, "
                     "under `thc-migrate check`.",
          .why = "A shared library links with undefined symbols, which only its use would show.",
          .limits = "A module that needs a GPU, or a package that is not installed, is named as "
                    "not checked.",
          .scope = Scope::Everywhere};
}

} // namespace thcm
