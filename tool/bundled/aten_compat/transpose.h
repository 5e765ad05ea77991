#pragma once

#include <c10/util/Exception.h>

namespace aten_compat {

/// BLAS's flag. On real numbers the conjugate transpose, 'c', is the transpose.
inline bool is_transposed(char trans) {
  const bool plain = trans == 'n' || trans == 'N';
  TORCH_CHECK(plain || trans == 't' || trans == 'T' || trans == 'c' || trans == 'C',
              "trans must be one of n, t and c, but is ", trans);
  return !plain;
}

} // namespace aten_compat
