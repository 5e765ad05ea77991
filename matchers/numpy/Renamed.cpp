#include "matchers/api/Rename.h"

namespace thcm::numpy {

static Rule renamedRule() {
  return withRenames({.name = "numpy/renamed",
                      .summary = "Ports the constants that NumPy's C API has removed.",
                      .why = "Their new names have been there since NumPy 1.7.",
                      .before = "int type = PyArray_DOUBLE;",
                      .after = "int type = NPY_DOUBLE;"},
                     refineRemoved);
}

static const Registration Rules{renamedRule};

} // namespace thcm::numpy
