# Functions that work on each element. TH pairs two operands by element count, whatever their shapes.
- rule: tensor/call
  prefix: THTensor_
  headers: ATen/core/Tensor.h
  rows:
    - {old: fill, params: "tensor, real", aten: $0.fill_($1)}
    - {old: zero, params: tensor, aten: $0.zero_()}
    - {old: zerosLike, params: "tensor, tensor", aten: $0.resize_as_($1).zero_()}
    - {old: onesLike, params: "tensor, tensor", aten: $0.resize_as_($1).fill_(1)}
    - old: equal
      params: tensor, tensor
      returns: bool
      forms:
        - {until: 2018-07, aten: aten_compat::same_values($0*), headers: aten_compat/views.h}
        - {since: 2018-08, aten: aten_compat::equal($0*), headers: aten_compat/tensor.h}

    - aten: aten_compat::copy($0*)
      until: 2018-07
      headers: aten_compat/tensor.h
      rows:
        - {old: copy, params: "tensor, tensor"}
        - {old: copyCPU, devices: cuda, params: "tensor, host tensor"}
        - {old: copyCuda, state: true, params: "tensor, device tensor"}
        - {prefix: THTensor_copy, old: Byte Char Short Int Long Half Float Double, params: "tensor, host $N tensor"}
        - prefix: THTensor_copyCuda
          state: true
          params: tensor, device $N tensor
          rows:
            - {old: Byte Char Short Int Long}
            - old: Half Float Double
              forms:
                - {devices: cuda, dtypes: Byte, caveat: other,
                   note: ATen casts a negative float to uint8 through int64}
                - {devices: cuda, dtypes: Bool Char Short Int Long floating_point}
                - {devices: cpu}

    - params: tensor, tensor
      forms:
        - {when: $1 == $0, aten: $0.$N_()}
        - {aten: "at::$N_out(aten_compat::resize_as($0, $1), $1)", headers: ATen/ops/$N.h aten_compat/tensor.h}
      rows:
        - {old: sign}
        - {old: abs neg, devices: cpu, dtypes: Short Int Long floating_point}
        - {old: abs neg, devices: cuda}
        - dtypes: floating_point
          rows:
            - {old: ceil floor trunc frac cinv=reciprocal}
            - {old: sqrt, devices: cuda}
            - {old: rsqrt exp log log1p lgamma sin cos tan asin acos atan sinh cosh tanh,
               caveat: rounding}
            - {old: sigmoid, params: "tensor, finite tensor", caveat: rounding,
               note: "rounding may differ, and PyTorch 1.0 could lose a NaN"}
            - {old: erf erfc expm1 log2 log10, since: 2017-10, caveat: rounding}
    - params: tensor, tensor
      dtypes: floating_point
      headers: aten_compat/values.h
      rows:
        # ATen's own is not correctly rounded on every processor.
        - {old: sqrt, devices: cpu, aten: "aten_compat::store($0, aten_compat::sqrt($1))"}
        - {old: round, until: 2019-02, aten: "aten_compat::store($0, aten_compat::round($1))"}
        - {old: round, since: 2019-03, aten: "aten_compat::store($0, $1.round())",
           unrun: "no oracle is as late as PyTorch 1.1, which takes halves to even"}

    - params: tensor, tensor, real
      forms:
        - {when: $1 == $0, aten: $0.$N_($2)}
        - {aten: "at::$N_out(aten_compat::resize_as($0, $1), $1, $2)", headers: ATen/ops/$N.h aten_compat/tensor.h}
      rows:
        - {old: add sub mul}
        - {old: fmod, caveat: rounding, note: ATen may give a NaN where the quotient overflows}
        - {old: ltValueT=lt leValueT=le gtValueT=gt geValueT=ge eqValueT=eq neValueT=ne}
        - {old: remainder, caveat: rounding}
        - {old: pow, dtypes: floating_point, caveat: rounding}
        - {old: pow, dtypes: integral, since: 2018, caveat: other, note: a power that overflows may differ}
        - {old: cmaxValue=clamp_min cminValue=clamp_max, caveat: nan}
    - {old: ltValue=lt leValue=le gtValue=gt geValue=ge eqValue=eq neValue=ne, params: "out mask, tensor, real",
       aten: "at::$N_out(aten_compat::resize_as($0, $1), $1, $2)", headers: ATen/ops/$N.h aten_compat/tensor.h}
    - headers: aten_compat/values.h
      rows:
        - {old: div, params: "tensor, tensor, real", aten: "aten_compat::store($0, aten_compat::divide($1, $2))",
           forms: [{devices: cpu}, {devices: cuda, caveat: rounding}]}
        - {old: tpow, params: "tensor, real, tensor", dtypes: floating_point, caveat: rounding,
           aten: "aten_compat::store($0, at::pow($1, $2))", headers: ATen/ops/pow.h aten_compat/values.h}
        - old: clamp
          params: tensor, tensor, real, real
          aten: aten_compat::store($0, aten_compat::clamp($1*))
          forms: [{devices: cpu}, {devices: cuda, caveat: nan}]

    - params: tensor, tensor, tensor
      forms:
        - {when: $1 == $0, aten: "$0.$N_(aten_compat::paired($2, $0))",
           headers: aten_compat/paired.h}
        - {aten: "at::$N_out(aten_compat::resize_as($0, $1), $1, aten_compat::paired($2, $1))",
           headers: ATen/ops/$N.h aten_compat/paired.h aten_compat/tensor.h}
      rows:
        - {old: cmul=mul, devices: cpu}
        - {old: cmul=mul, devices: cuda, until: 2018-07}
        - {old: cfmod=fmod, caveat: rounding, note: ATen may give a NaN where the quotient overflows}
        - {old: ltTensorT=lt leTensorT=le gtTensorT=gt geTensorT=ge eqTensorT=eq neTensorT=ne}
        - {old: cbitand=bitwise_and cbitor=bitwise_or cbitxor=bitwise_xor, dtypes: integral}
        - {old: cremainder=remainder, params: "out tensor, tensor, tensor", caveat: rounding}
        - {old: cpow=pow atan2, dtypes: floating_point, caveat: rounding}
        - {old: cpow=pow, dtypes: integral, devices: cpu, caveat: other, note: a power that overflows may differ}
    - {old: ltTensor=lt leTensor=le gtTensor=gt geTensor=ge eqTensor=eq neTensor=ne,
       params: "out mask, tensor, tensor", headers: ATen/ops/$N.h aten_compat/tensor.h,
       aten: "at::$N_out(aten_compat::resize_as($0, $1), $1, $2.reshape_as($1))"}
    - params: tensor, tensor, tensor
      aten: aten_compat::store($0, aten_compat::$N($1, $2.reshape_as($1)))
      headers: aten_compat/values.h
      rows:
        - {old: cmax=larger cmin=smaller}
        - {old: cdiv=divide, devices: cpu}
        - {old: cdiv=divide, devices: cuda, until: 2018-07}

    - params: tensor, tensor, real, tensor
      caveat: rounding
      forms:
        - {when: $1 == $0, aten: "$0.$N_(aten_compat::paired($3, $0), $2)",
           headers: aten_compat/paired.h}
        - {aten: "at::$N_out(aten_compat::resize_as($0, $1), $1, aten_compat::paired($3, $1), $2)",
           headers: ATen/ops/$N.h aten_compat/paired.h aten_compat/tensor.h}
      rows:
        - {old: cadd=add csub=sub, devices: cpu}
        - {old: cadd=add csub=sub, devices: cuda, until: 2018-07}
    - old: lerp
      params: tensor, tensor, tensor, real
      dtypes: floating_point
      caveat: rounding
      forms:
        - {when: $1 == $0, aten: "$0.lerp_(aten_compat::paired($2, $0), $3)",
           headers: aten_compat/paired.h}
        - {aten: "at::lerp_out(aten_compat::resize_as($0, $1), $1, aten_compat::paired($2, $1), $3)",
           headers: ATen/ops/lerp.h aten_compat/paired.h aten_compat/tensor.h}
    - params: out tensor, tensor, real, tensor, tensor
      caveat: rounding
      forms:
        - {when: $1 == $0, aten: "$0.$N_(aten_compat::paired($3, $0), aten_compat::paired($4, $0), $2)",
           headers: aten_compat/paired.h}
        - {aten: "at::$N_out(aten_compat::resize_as($0, $1), $1, aten_compat::paired($3, $1), aten_compat::paired($4, $1), $2)",
           headers: ATen/ops/$N.h aten_compat/paired.h aten_compat/tensor.h}
      rows:
        - {old: addcmul}
        - {old: addcdiv, dtypes: floating_point}

    # In PyTorch 1.0, THC's forms of these four call ATen, and so broadcast.
    - devices: cuda
      since: 2018-08
      unrun: it needs PyTorch 1.0's THC and a GPU of its time
      headers: aten_compat/values.h
      rows:
        - {old: cmul, params: "tensor, tensor, tensor", aten: "aten_compat::store($0, $1.mul($2))"}
        - {old: cdiv, params: "tensor, tensor, tensor", aten: "aten_compat::store($0, aten_compat::divide($1, $2))"}
        - {old: cadd=add csub=sub, params: "tensor, tensor, real, tensor", caveat: rounding,
           aten: "aten_compat::store($0, $1.$N($3, $2))"}

    # Until late 2014, THC's worked only in place.
    - devices: cuda
      dtypes: Float
      until: 2014
      rows:
        - {old: add mul, params: "tensor, real", aten: $0.$N_($1)}
        - {old: div, params: "tensor, real", aten: $0.div_($1), caveat: rounding}
        - {old: cadd, params: "tensor, real, tensor", aten: "$0.add_(aten_compat::paired($2, $0), $1)", caveat: rounding,
           headers: aten_compat/paired.h}
        - {old: cmul=mul cdiv=div, params: "tensor, tensor", aten: "$0.$N_(aten_compat::paired($1, $0))",
           headers: aten_compat/paired.h}
