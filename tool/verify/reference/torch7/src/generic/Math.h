// NOLINTBEGIN(misc-definitions-in-headers): included once for each element type.
void THCTensor_(fill)(THCState *state, THCTensor *self, real value) {
  write(state, self, std::vector<accreal>(THCTensor_(nElement)(state, self), widen(value)));
}

void THCTensor_(zero)(THCState *state, THCTensor *self) {
  THCTensor_(fill)(state, self, ScalarConvert<int, real>::to(0));
}

void THCTensor_(zeros)(THCState *state, THCTensor *out, THLongStorage *sizes) {
  THCTensor_(resize)(state, out, sizes, nullptr);
  THCTensor_(zero)(state, out);
}

void THCTensor_(ones)(THCState *state, THCTensor *out, THLongStorage *sizes) {
  THCTensor_(resize)(state, out, sizes, nullptr);
  THCTensor_(fill)(state, out, ScalarConvert<int, real>::to(1));
}

void THCTensor_(reshape)(THCState *state, THCTensor *out, THCTensor *in, THLongStorage *sizes) {
  const std::vector<accreal> values = read(state, in);
  THCTensor_(resize)(state, out, sizes, nullptr);
  THArgCheck(countOf(viewOf(out)) == static_cast<long>(values.size()), 2, "sizes do not match");
  write(state, out, values);
}

#define DEFINE_UNARY(name, result)                                                                 \
  void THCTensor_(name)(THCState * state, THCTensor * out, THCTensor * in) {                       \
    map(state, out, [](accreal x) { return result; }, in);                                         \
  }
#define DEFINE_WITH_VALUE(name, result)                                                            \
  void THCTensor_(name)(THCState * state, THCTensor * out, THCTensor * in, real value) {           \
    map(state, out, [y = scalar_cast<accreal>(value)](accreal x) { return result; }, in);          \
  }
#define DEFINE_BINARY(name, result)                                                                \
  void THCTensor_(name)(THCState * state, THCTensor * out, THCTensor * a, THCTensor * b) {         \
    map(state, out, [](accreal x, accreal y) { return result; }, a, b);                            \
  }
DEFINE_UNARY(abs, std::abs(x))
DEFINE_UNARY(zerosLike, (static_cast<void>(x), 0))
DEFINE_UNARY(onesLike, (static_cast<void>(x), 1))
DEFINE_WITH_VALUE(add, x + y)
DEFINE_WITH_VALUE(sub, x - y)
DEFINE_WITH_VALUE(mul, (x * y))
DEFINE_UNARY(sign, (x > 0) - (x < 0))
DEFINE_WITH_VALUE(cmaxValue, x > y ? x : y)
DEFINE_WITH_VALUE(cminValue, x < y ? x : y)
DEFINE_WITH_VALUE(div, rounded(x / y))
DEFINE_BINARY(cmul, (x * y))
DEFINE_BINARY(cdiv, x / y)
DEFINE_BINARY(cmax, x > y ? x : y)
DEFINE_BINARY(cmin, x < y ? x : y)
#if defined(THC_REAL_IS_HALF) || defined(THC_REAL_IS_FLOAT) || defined(THC_REAL_IS_DOUBLE)
DEFINE_UNARY(ceil, std::ceil(x))
DEFINE_UNARY(floor, std::floor(x))
DEFINE_UNARY(trunc, std::trunc(x))
DEFINE_UNARY(round, std::round(x))
DEFINE_UNARY(sqrt, std::sqrt(x))
DEFINE_UNARY(frac, x - std::trunc(x))
DEFINE_UNARY(cinv, 1 / x)
DEFINE_UNARY(rsqrt, rounded(1 / std::sqrt(x)))
DEFINE_UNARY(exp, rounded(std::exp(x)))
DEFINE_UNARY(expm1, rounded(std::expm1(x)))
DEFINE_UNARY(log, rounded(std::log(x)))
DEFINE_UNARY(log1p, rounded(std::log1p(x)))
DEFINE_UNARY(log2, rounded(std::log2(x)))
DEFINE_UNARY(log10, rounded(std::log10(x)))
DEFINE_UNARY(lgamma, rounded(std::lgamma(x)))
DEFINE_UNARY(erf, rounded(std::erf(x)))
DEFINE_UNARY(erfc, rounded(std::erfc(x)))
DEFINE_UNARY(sin, rounded(std::sin(x)))
DEFINE_UNARY(cos, rounded(std::cos(x)))
DEFINE_UNARY(tan, rounded(std::tan(x)))
DEFINE_UNARY(asin, rounded(std::asin(x)))
DEFINE_UNARY(acos, rounded(std::acos(x)))
DEFINE_UNARY(atan, rounded(std::atan(x)))
DEFINE_UNARY(sinh, rounded(std::sinh(x)))
DEFINE_UNARY(cosh, rounded(std::cosh(x)))
DEFINE_UNARY(tanh, rounded(std::tanh(x)))
DEFINE_UNARY(sigmoid, rounded(1 / (1 + std::exp(-x))))
DEFINE_WITH_VALUE(pow, rounded(std::pow(x, y)))
DEFINE_WITH_VALUE(fmod, std::fmod(x, y))
DEFINE_WITH_VALUE(remainder, rounded(x - y * std::floor(x / y)))
DEFINE_BINARY(cpow, rounded(std::pow(x, y)))
DEFINE_BINARY(cfmod, std::fmod(x, y))
DEFINE_BINARY(cremainder, rounded(x - y * std::floor(x / y)))
DEFINE_BINARY(atan2, rounded(std::atan2(x, y)))

void THCTensor_(tpow)(THCState *state, THCTensor *out, real base, THCTensor *exponent) {
  map(state, out, [&](accreal x) { return rounded(std::pow(widen(base), x)); }, exponent);
}

void THCTensor_(lerp)(THCState *state, THCTensor *out, THCTensor *from, THCTensor *to,
                      real weight) {
  const auto between = [&](accreal x, accreal y) { return rounded(x + widen(weight) * (y - x)); };
  map(state, out, between, from, to);
}

void THCTensor_(addcdiv)(THCState *state, THCTensor *out, THCTensor *in, real scale, THCTensor *a,
                         THCTensor *b) {
  const auto sum = [&](accreal x, accreal y, accreal z) {
    return rounded(x + widen(scale) * y / z);
  };
  map(state, out, sum, in, a, b);
}
#else
DEFINE_WITH_VALUE(fmod, x % y)
DEFINE_WITH_VALUE(remainder, flooredRemainder(x, y))
DEFINE_BINARY(cfmod, x % y)
DEFINE_BINARY(cremainder, flooredRemainder(x, y))
DEFINE_BINARY(cpow, static_cast<accreal>(std::pow(x, y)))
DEFINE_BINARY(cbitand, (x & y))
DEFINE_BINARY(cbitor, x | y)
DEFINE_BINARY(cbitxor, x ^ y)
#endif
#undef DEFINE_UNARY
#undef DEFINE_WITH_VALUE
#undef DEFINE_BINARY

void THCTensor_(addmv)(THCState *state, THCTensor *out, real beta, THCTensor *in, real alpha,
                       THCTensor *a, THCTensor *b) {
  addProduct(state, out, beta, in, alpha, asMatrix(a), asMatrix(b));
}

void THCTensor_(addr)(THCState *state, THCTensor *out, real beta, THCTensor *in, real alpha,
                      THCTensor *a, THCTensor *b) {
  addProduct(state, out, beta, in, alpha, asMatrix(a), asMatrix(b, true));
}

void THCTensor_(addmm)(THCState *state, THCTensor *out, real beta, THCTensor *in, real alpha,
                       THCTensor *a, THCTensor *b) {
  addProducts(state, 2, out, beta, in, alpha, a, b);
}

void THCTensor_(baddbmm)(THCState *state, THCTensor *out, real beta, THCTensor *in, real alpha,
                         THCTensor *a, THCTensor *b) {
  addProducts(state, 3, out, beta, in, alpha, a, b);
}

void THCTensor_(addbmm)(THCState *state, THCTensor *out, real beta, THCTensor *in, real alpha,
                        THCTensor *a, THCTensor *b) {
  THArgCheck(a->nDimension == 3 && b->nDimension == 3 && a->size[0] == b->size[0], 5,
             "expected two batches of matrices");
  for (long batch = 0; batch < a->size[0]; ++batch)
    addProduct(state, out, batch ? ScalarConvert<int, real>::to(1) : beta, batch ? out : in, alpha,
               matrixOf(a, batch), matrixOf(b, batch));
}

void THCTensor_(clamp)(THCState *state, THCTensor *out, THCTensor *in, real low, real high) {
  const auto within = [&](accreal x) {
    return x < widen(low) ? widen(low) : std::min<accreal>(x, widen(high));
  };
  map(state, out, within, in);
}

void THCTensor_(cadd)(THCState *state, THCTensor *out, THCTensor *a, real scale, THCTensor *b) {
  trace.rounded |= widen(scale) != 1;
  map(state, out, [&](accreal x, accreal y) { return x + widen(scale) * y; }, a, b);
}

void THCTensor_(csub)(THCState *state, THCTensor *out, THCTensor *a, real scale, THCTensor *b) {
  trace.rounded |= widen(scale) != 1;
  map(state, out, [&](accreal x, accreal y) { return x - widen(scale) * y; }, a, b);
}

void THCTensor_(addcmul)(THCState *state, THCTensor *out, THCTensor *in, real scale, THCTensor *a,
                         THCTensor *b) {
  trace.rounded = true;
  map(
      state, out, [&](accreal x, accreal y, accreal z) { return x + widen(scale) * y * z; }, in, a,
      b);
}

THC_REFERENCE_TOTAL THCTensor_(sumall)(THCState *state, THCTensor *self) {
  const std::vector<accreal> values = read(state, self);
  waits(state);
  return rounded(std::accumulate(values.begin(), values.end(), THC_REFERENCE_TOTAL()));
}

THC_REFERENCE_TOTAL THCTensor_(dot)(THCState *state, THCTensor *a, THCTensor *b) {
  const std::vector<accreal> x = read(state, a);
  const std::vector<accreal> y = read(state, b);
  THArgCheck(x.size() == y.size(), 2, "sizes do not match");
  waits(state);
  return rounded(std::inner_product(x.begin(), x.end(), y.begin(), THC_REFERENCE_TOTAL()));
}
// NOLINTEND(misc-definitions-in-headers)
