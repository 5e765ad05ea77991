// Runs the rules' `propose` steps, and closes the census.
#pragma once

#include "matchers/core/Drafts.h"
#include "tool/census/Census.h"
#include "tool/plan/Suppressions.h"

namespace thcm {

/// What may not be edited, and why.
struct Vetoes {
  /// By rule and place.
  std::map<std::pair<StringRef, Location>, std::string> findings;
  std::map<Group, std::string> groups;
  std::map<std::string, std::string> files;
};

using DraftParser = llvm::function_ref<Expected<ParsedDrafts>(const Drafts &)>;

/// The edits of the findings do not overlap. `facts` and `parser` are null under `scan --quick`.
Expected<std::vector<Finding>> propose(const Tree &tree, const Census &census, const RuleSet &rules,
                                       const Facts *facts, const Vetoes &vetoes,
                                       const Suppressions &suppressions,
                                       DraftParser parser = nullptr);

} // namespace thcm
