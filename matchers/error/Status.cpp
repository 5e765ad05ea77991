#include "matchers/api/Rename.h"
#include "matchers/core/Rule.h"

namespace thcm::error {

static Rule statusRule() {
  return withRenames({.name = "error/status",
                      .summary = "Ports the checks of CUDA, cuBLAS and cuSPARSE status codes.",
                      .why = "A failure still raises a RuntimeError in Python, with the library's "
                             "own description.",
                      .before = "THCudaCheck(cudaGetLastError());",
                      .after = "C10_CUDA_CHECK(cudaGetLastError());",
                      .limits = "The new macros are statements, so they cannot stand inside an "
                                "expression."});
}

static const Registration Rules{statusRule};

} // namespace thcm::error
