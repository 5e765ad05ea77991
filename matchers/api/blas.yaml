# TH's and THC's wrappers of BLAS. A name with no dtype in it is a generic file's.
- rule: blas/cpu
  devices: cpu
  headers: aten_compat/cpu_blas.h
  aten: aten_compat::cpu::$N<$T>
  forms:
    - {prefix: THFloatBlas_, dtypes: Float}
    - {prefix: THDoubleBlas_, dtypes: Double}
    - {prefix: THBlas_}
  rows:
    - {old: swap copy, params: "size, reals, step, reals, step"}
    - {old: scal, params: "size, real, reals, step", when: $1 != 0}
    - {old: scal, params: "size, real, reals, step", caveat: other,
       note: "a factor of 0 clears a NaN, as TH's own loop did, but a BLAS library may not have"}
    - caveat: rounding
      note: rounding may differ, as between two BLAS libraries
      rows:
        - {old: axpy, params: "size, real, reals, step, reals, step"}
        - {old: dot, params: "size, reals, step, reals, step", returns: real}
        - {old: gemv, params: "trans, step, step, real, reals, lead, reals, step, real, reals, step"}
        - {old: ger, params: "step, step, real, reals, step, reals, step, reals, lead"}
        - {old: gemm, params: "trans, trans, step, step, step, real, reals, lead, reals, lead, real, reals, lead"}

- rule: blas/cuda
  devices: cuda
  state: true
  headers: aten_compat/cuda_blas.h
  libraries: cublas
  aten: aten_compat::cuda::$N<$T>
  rows:
    - forms:
        # Until 2016 there was only float, and no letter.
        - {prefix: THCudaBlas_, dtypes: Float}
        - {prefix: THCudaBlas_S, dtypes: Float}
        - {prefix: THCudaBlas_D, dtypes: Double}
      rows:
        - {old: dot, params: "size, reals, step, reals, step", returns: real}
        - {old: gemv, params: "trans, step, step, real, reals, lead, reals, step, real, reals, step"}
        - {old: ger, params: "step, step, real, reals, step, reals, step, reals, lead"}
        - {old: gemm, params: "trans, trans, step, step, step, real, reals, lead, reals, lead, real, reals, lead"}
        - old: gemmBatched=gemm_batched
          params: trans, trans, step, step, step, real, any, lead, any, lead, real, any, lead, step
          given: trans, trans, step, step, step, real, reals, reals, reals
          example: >
            $O(state, $0, $1, $2, $3, $4, $5, batch<const $T>($6), 4, batch<const $T>($7), 4, 2,
            batch<$T>($8), 4, 2);
    - old: gemmStridedBatched=gemm_strided_batched
      params: >
        trans, trans, step, step, step, real, reals, lead, long, reals, lead, long, real, reals, lead,
        long, step
      given: trans, trans, step, step, step, real, reals, reals, reals
      example: $O(state, $0, $1, $2, $3, $4, $5, $6, 4, 16, $7, 4, 0, $5, $8, 4, 16, 2);
      forms:
        - {prefix: THCudaBlas_S, dtypes: Float}
        - {prefix: THCudaBlas_D, dtypes: Double}
        - {prefix: THCudaBlas_H, dtypes: Half}
    - prefix: THCudaBlas_H
      dtypes: Half
      rows:
        - {old: gemm, params: "trans, trans, step, step, step, real, reals, lead, reals, lead, real, reals, lead"}
        - {old: dot=dot_in_float, until: 2017-09, params: "size, reals, step, reals, step", returns: accreal,
           caveat: rounding, headers: aten_compat/cuda_half_dot.h}
        - {old: dot, since: 2017-10, params: "size, reals, step, reals, step", returns: real,
           unrun: it needs PyTorch 0.3's THC and a GPU of its time}
