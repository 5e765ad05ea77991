// The rules that are written in Python, one to a file of matchers/python/rules.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::python {

/// A rule has its file's name, and what `explain` prints is the YAML in the file's docstring.
ArrayRef<Rule> scriptedRules();

/// Reports what the reader of Python has found for `rule`.
void reportProposals(RuleContext &context, StringRef rule);

/// Whether some Python in the tree imports an installed PyTorch. Only such a tree's is ported.
bool usesPyTorch(const Tree &tree);

} // namespace thcm::python
