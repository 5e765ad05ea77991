#include "matchers/error/Rules.h"

#include "matchers/core/Rename.h"

namespace thcm::error {

Rule statusRule() {
  return withRenames({.name = "error/status",
                      .summary = "Ports the checks of CUDA, cuBLAS and cuSPARSE status codes.",
                      .why = "A failure still raises a RuntimeError in Python, with the library's "
                             "own description.",
                      .before = "THCudaCheck(cudaGetLastError());",
                      .after = "C10_CUDA_CHECK(cudaGetLastError());",
                      .limits = "The new macros are statements, so they cannot stand inside an "
                                "expression."});
}

} // namespace thcm::error
