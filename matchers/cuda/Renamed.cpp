#include "matchers/api/Rename.h"

namespace thcm::cuda {

static Rule renamedRule() {
  return withRenames(
      {.name = "cuda/renamed",
       .summary = "Ports the names and headers that CUDA 11 to 13 have renamed or removed.",
       .why = "Each has a counterpart that does the same.",
       .before = "cudaThreadSynchronize();",
       .after = "cudaDeviceSynchronize();",
       .limits = "A name with a scope, such as a field of cudaDeviceProp, is ported only where "
                 "Clang finds no declaration of it. Code for other versions, under a test of one, "
                 "stays."},
      refineRemoved);
}

static const Registration Rules{renamedRule};

} // namespace thcm::cuda
