// THArgCheck as the function that it was, for a call whose arguments have side effects.
#pragma once

#include "format.h"

#include <c10/util/Exception.h>

namespace aten_compat {

/// Unlike TORCH_CHECK, this evaluates its message's values also when the condition holds.
template <typename... Values>
void arg_check(int condition, int position, const char *pattern, Values... values) {
  TORCH_CHECK(condition, "invalid argument ", position, ": ", format(pattern, values...));
}

} // namespace aten_compat
