# THCNumerics<T> and ScalarConvert<From, To>. The rule adds the casts to T that a use needs.
- rule: device/numerics
  devices: cuda
  kernel: true
  prefix: "THCNumerics::"
  returns: real
  rows:
    - params: real, real
      rows:
        - {old: lt=< le=<= gt=> ge=>= eq=== ne=!=, returns: bool, aten: $0 $N $1}
        - {old: add=+ sub=- mul=*, aten: $0 $N $1}
        - {old: div, dtypes: floating_point, aten: $0 / $1}
        - {old: div, dtypes: integral, params: "real, real", given: "real, step", aten: $0 / $1}
        # This one comes first, as it also serves code that is compiled for both kinds of dtype.
        - {old: pow, dtypes: integral, given: "real, step", aten: "aten_compat::power($0, $1)",
           headers: aten_compat/power.h}
        - {old: pow atan2, dtypes: floating_point, aten: "std::$N($0, $1)", headers: cmath}
    - params: real
      rows:
        - {old: neg, aten: -$0}
        - {old: abs, aten: std::abs($0), headers: cmath}
        - dtypes: floating_point
          headers: cmath
          rows:
            - {old: cinv, aten: 1 / $0, headers: ""}
            - {old: erfinv exp10 rsqrt, aten: "::$N($0)"}
            - {old: acos acosh asin asinh atan atanh ceil cos cosh erf erfc exp expm1 floor lgamma log
                 log10 log1p log2 sin sinh sqrt tan tanh trunc, aten: std::$N($0)}
            - {old: round, until: 2019-02, aten: std::round($0)}
            - {old: round, since: 2019-03, aten: std::nearbyint($0),
               unrun: "no oracle is as late as PyTorch 1.1, which takes halves to even"}
        - {old: isinf isnan, returns: bool, aten: std::$N($0), headers: cmath}
    # THC's min() is the most negative value, unlike numeric_limits'.
    - {old: min=lowest max lower_bound upper_bound, params: "", aten: "at::numeric_limits<$T>::$N()",
       headers: ATen/cuda/NumericLimits.cuh}
    - {prefix: "ScalarConvert::", old: to, params: real, dtypes: Float, returns: double, aten: static_cast<$T>($0),
       example: "return ScalarConvert<half, double>::to(ScalarConvert<float, half>::to($0));"}
