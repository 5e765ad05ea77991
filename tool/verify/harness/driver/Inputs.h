// Makes up arguments for a function from its signature alone.
#pragma once

#include "Case.h"

namespace harness {

/// Tensors of one shape, under every setting of the flags and a few of the integers.
std::vector<Case> firstGuesses(int entry);
/// `near` with a few shapes, integers or flags changed, for functions that reject the guesses.
Case mutate(Case near, Random &random);
/// The layouts, shapes, aliases and values to try on a call that is known to reach a site.
std::vector<Case> variations(const Case &base);
/// All the calls of one of an operator's native functions, whose declaration leaves none to guess.
std::vector<Case> operatorCases(int entry);

} // namespace harness
