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
DEFINE_BINARY(cmul, (x * y))
#if defined(THC_REAL_IS_HALF) || defined(THC_REAL_IS_FLOAT) || defined(THC_REAL_IS_DOUBLE)
DEFINE_UNARY(exp, rounded(std::exp(x)))
DEFINE_UNARY(log, rounded(std::log(x)))
DEFINE_UNARY(sqrt, std::sqrt(x))
DEFINE_UNARY(tanh, rounded(std::tanh(x)))
DEFINE_UNARY(sigmoid, rounded(1 / (1 + std::exp(-x))))
DEFINE_WITH_VALUE(div, rounded(x / y))
DEFINE_WITH_VALUE(pow, rounded(std::pow(x, y)))
DEFINE_BINARY(cdiv, x / y)

void THCTensor_(addmm)(THCState *state, THCTensor *out, real beta, THCTensor *in, real alpha,
                       THCTensor *a, THCTensor *b) {
  addProducts(state, 2, out, beta, in, alpha, a, b);
}

void THCTensor_(baddbmm)(THCState *state, THCTensor *out, real beta, THCTensor *in, real alpha,
                         THCTensor *a, THCTensor *b) {
  addProducts(state, 3, out, beta, in, alpha, a, b);
}
#endif
#undef DEFINE_UNARY
#undef DEFINE_WITH_VALUE
#undef DEFINE_BINARY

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

void THCTensor_(sum)(THCState *state, THCTensor *out, THCTensor *in, long dim, int keepdim) {
  sumAlong(state, out, in, dim, keepdim);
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
