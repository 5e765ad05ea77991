// Decides what to parse, and gathers the facts.
#pragma once

#include "tool/census/Census.h"
#include "tool/frontend/Frontend.h"

namespace thcm {

struct Survey {
  Facts facts;
  /// Every job that ran, and its errors.
  std::map<Job, std::vector<ParseError>> errors;
  std::map<Job, std::vector<include::Lack>> lacks;
};

/// Whether the port of `rules` is meant to make `main` build on today's PyTorch.
bool mustBuild(const Census &census, const RuleSet &rules, const SourceFile &main);

/// Parses each unit that must build, or that reaches a name of one of `rules`. Then it parses each
/// configuration that hides such a name or that an observer wants, and last each header that
/// nothing included.
Expected<Survey> survey(const Tree &tree, const Census &census, const RuleSet &rules,
                        Frontend &frontend);

} // namespace thcm
