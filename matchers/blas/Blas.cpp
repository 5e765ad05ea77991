#include "matchers/api/Rename.h"
#include "matchers/core/Rule.h"

namespace thcm::blas {

static Rule cudaRule() {
  return withRenames(
      {.name = "blas/cuda",
       .makes = Change::CudaBlas,
       .summary = "Ports THCudaBlas_* to cuBLAS on PyTorch's handle, and links cuBLAS.",
       .why = "ATen's own wrappers are not exported: they compile, and then fail at import. The "
              "small header aten_compat/cuda_blas.h keeps what THC did around each call. It takes "
              "'n', 't' and 'c' in either case, repairs the leading dimension of an extent of 1, "
              "runs on the current stream, and never uses TF32.",
       .before = "THCudaBlas_Sgemm(state, 'n', 't', m, n, k, 1, a, m, b, n, 0, c, m);",
       .after = "aten_compat::cuda::gemm<float>('n', 't', m, n, k, 1, a, m, b, n, 0, c, m);",
       .limits =
           "The half forms take at::Half. The LAPACK wrappers, such as getrf, are reported."});
}

static Rule cpuRule() {
  return withRenames(
      {.name = "blas/cpu",
       .summary = "Ports TH's BLAS wrappers to ATen's operators on the same memory.",
       .why = "aten_compat/cpu_blas.h views the column-major arrays as tensors, so that PyTorch's "
              "own BLAS does the work and nothing new is linked. As in BLAS, beta = 0 ignores what "
              "the output held.",
       .before = "THFloatBlas_gemv('t', m, n, 1, a, m, x, 1, 0, y, 1);",
       .after = "aten_compat::cpu::gemv<float>('t', m, n, 1, a, m, x, 1, 0, y, 1);",
       .limits = "Sums may round differently. A negative increment throws."});
}

static const Registration Rules{cudaRule, cpuRule};

} // namespace thcm::blas
