// NOLINTBEGIN(misc-definitions-in-headers): included once for each element type.
static void resizeTo([[maybe_unused]] THCState *state, THCTensor *tensor, Sizes sizes) {
  THCTensor_(resizeNd)(state, tensor, static_cast<int>(sizes.size()), sizes.data(), nullptr);
}

// Reductions.

#define DEFINE_REDUCTION(name, result, ...)                                                        \
  void THCTensor_(name)(THCState * state, THCTensor * out, THCTensor * in, __VA_ARGS__,            \
                        int keepdim) {                                                             \
    const auto reduce = [&](const Line &line) { return rounded(result); };                         \
    store(state, out, squeezed(reduceLines(load(state, in), dim, reduce), dim, keepdim));          \
  }
DEFINE_REDUCTION(sum, sumOf(line), long dim)
DEFINE_REDUCTION(prod, productOf<real>(line), long dim)
DEFINE_REDUCTION(mean, meanOf(line), long dim)
DEFINE_REDUCTION(var, varianceOf(line, biased), long dim, int biased)
DEFINE_REDUCTION(std, std::sqrt(varianceOf(line, biased)), long dim, int biased)
DEFINE_REDUCTION(norm, normOf(line, widen(power)), real power, long dim)
#undef DEFINE_REDUCTION

#define DEFINE_TOTAL(name, result, ...)                                                            \
  THC_REFERENCE_TOTAL THCTensor_(name)(THCState * state, __VA_ARGS__) {                            \
    const Line line = all(state, self);                                                            \
    return static_cast<THC_REFERENCE_TOTAL>(rounded(result));                                      \
  }
DEFINE_TOTAL(prodall, productOf<real>(line), THCTensor *self)
DEFINE_TOTAL(meanall, meanOf(line), THCTensor *self)
DEFINE_TOTAL(varall, varianceOf(line, biased), THCTensor *self, int biased)
DEFINE_TOTAL(stdall, std::sqrt(varianceOf(line, biased)), THCTensor *self, int biased)
DEFINE_TOTAL(normall, normOf(line, widen(power)), THCTensor *self, real power)
DEFINE_TOTAL(trace, sumOf(diagonalOf(triangle(load(state, self), 0, true), 0).values),
             THCTensor *self)
DEFINE_TOTAL(dist,
             normOf(compared({{}, line}, load(state, other), std::minus<>()).values, widen(power)),
             THCTensor *self, THCTensor *other, real power)
#undef DEFINE_TOTAL

#define DEFINE_CHOICE(name, place)                                                                 \
  void THCTensor_(name)(THCState * state, THCTensor * values, THC_REFERENCE_INDICES * indices,     \
                        THCTensor * in, long dim, int keepdim) {                                   \
    const Array array = load(state, in);                                                           \
    const auto choose = [](const Line &line) { return place; };                                    \
    pick(state, values, indices, array, dim, reduceLines(array, dim, choose), keepdim);            \
  }                                                                                                \
  real THCTensor_(name##all)(THCState * state, THCTensor * self) {                                 \
    const Line line = all(state, self);                                                            \
    return ScalarConvert<Sum<real>, real>::to(static_cast<Sum<real>>(line[place]));                \
  }
DEFINE_CHOICE(min, placeOfExtreme(line, false))
DEFINE_CHOICE(max, placeOfExtreme(line, true))
DEFINE_CHOICE(median, placeOfMedian(line))
#undef DEFINE_CHOICE

void THCTensor_(cumsum)(THCState *state, THCTensor *out, THCTensor *in, long dim) {
  store(state, out, rounded(scanned(load(state, in), dim, std::plus<>())));
}

void THCTensor_(cumprod)(THCState *state, THCTensor *out, THCTensor *in, long dim) {
  store(state, out, rounded(scanned(load(state, in), dim, times<real>)));
}

void THCTensor_(topk)(THCState *state, THCTensor *values, THC_REFERENCE_INDICES *indices,
                      THCTensor *in, long k, int dim, int largest, int) {
  const Array array = load(state, in);
  const auto first = [&](const Line &line) {
    THArgCheck(k > 0 && k <= static_cast<long>(line.size()), 2, "k not in range for dimension");
    const Line order = orderOf(line, largest);
    return Line(order.begin(), order.begin() + k);
  };
  pick(state, values, indices, array, dim, mapLines(array, dim, first), true);
}

void THCTensor_(sort)(THCState *state, THCTensor *values, THC_REFERENCE_INDICES *indices,
                      THCTensor *in, int dim, int descending) {
  THCTensor_(topk)(state, values, indices, in, THCTensor_(size)(state, in, dim), dim, descending,
                   1);
}

// Indices and masks.

void THCTensor_(gather)(THCState *state, THCTensor *out, THCTensor *in, int dim,
                        THC_REFERENCE_INDICES *indices) {
  store(state, out, gathered(load(state, in), dim, loadIndices(state, indices)));
}

void THCTensor_(indexSelect)(THCState *state, THCTensor *out, THCTensor *in, int dim,
                             THC_REFERENCE_INDICES *indices) {
  const Array array = load(state, in);
  store(state, out, gathered(array, dim, spread(loadIndices(state, indices), array, dim)));
}

#define DEFINE_SCATTER(name, places, Source, elements, adds)                                       \
  void THCTensor_(name)(THCState * state, THCTensor * self, int dim,                               \
                        THC_REFERENCE_INDICES *indices, Source source) {                           \
    const Array into = load(state, self);                                                          \
    const Array given = loadIndices(state, indices);                                               \
    const Array &targets = places;                                                                 \
    trace.rounded |= (adds);                                                                       \
    store(state, self, scattered(into, dim, targets, elements, adds));                             \
  }
DEFINE_SCATTER(scatter, given, THCTensor *, load(state, source), false)
DEFINE_SCATTER(scatterAdd, given, THCTensor *, load(state, source), true)
DEFINE_SCATTER(scatterFill, given, real, constant(targets.sizes, widen(source)), false)
DEFINE_SCATTER(indexCopy, spread(given, into, dim), THCTensor *, load(state, source), false)
DEFINE_SCATTER(indexAdd, spread(given, into, dim), THCTensor *, load(state, source), true)
DEFINE_SCATTER(indexFill, spread(given, into, dim), real, constant(targets.sizes, widen(source)),
               false)
#undef DEFINE_SCATTER

void THCTensor_(nonzero)(THCState *state, THC_REFERENCE_INDICES *out, THCTensor *in) {
  waits(state);
  store(state, out, shifted(placesOfNonzeros(load(state, in)), TH_INDEX_BASE));
}

void THCTensor_(maskedSelect)(THCState *state, THCTensor *out, THCTensor *in,
                              THC_REFERENCE_MASK *mask) {
  waits(state);
  store(state, out, masked(load(state, in), load(state, mask)));
}

void THCTensor_(maskedCopy)(THCState *state, THCTensor *self, THC_REFERENCE_MASK *mask,
                            THCTensor *source) {
  store(state, self, maskedCopy(load(state, self), load(state, mask), all(state, source)));
}

void THCTensor_(maskedFill)(THCState *state, THCTensor *self, THC_REFERENCE_MASK *mask,
                            real value) {
  const Array array = load(state, self);
  store(state, self, maskedCopy(array, load(state, mask), Line(array.values.size(), widen(value))));
}

// NOLINTBEGIN(bugprone-macro-parentheses): Out is a type.
#define DEFINE_COMPARISON_INTO(Out, ofValue, ofTensor, compare)                                    \
  void THCTensor_(ofValue)(THCState * state, Out * out, THCTensor * in, real value) {              \
    const Array array = load(state, in);                                                           \
    store(state, out, compared(array, constant(array.sizes, widen(value)), compare));              \
  }                                                                                                \
  void THCTensor_(ofTensor)(THCState * state, Out * out, THCTensor * a, THCTensor * b) {           \
    store(state, out, compared(load(state, a), load(state, b), compare));                          \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define DEFINE_COMPARISON(name, compare)                                                           \
  DEFINE_COMPARISON_INTO(THC_REFERENCE_MASK, name##Value, name##Tensor, compare)                   \
  DEFINE_COMPARISON_INTO(THCTensor, name##ValueT, name##TensorT, compare)
DEFINE_COMPARISON(lt, std::less<>())
DEFINE_COMPARISON(le, std::less_equal<>())
DEFINE_COMPARISON(gt, std::greater<>())
DEFINE_COMPARISON(ge, std::greater_equal<>())
DEFINE_COMPARISON(eq, std::equal_to<>())
DEFINE_COMPARISON(ne, std::not_equal_to<>())
#undef DEFINE_COMPARISON
#undef DEFINE_COMPARISON_INTO

// Matrices and series.

void THCTensor_(catArray)(THCState *state, THCTensor *out, THCTensor **inputs, int count, int dim) {
  std::vector<Array> parts(count);
  for (int i = 0; i < count; ++i)
    parts[i] = load(state, inputs[i]);
  // TH leaves the result as it is if all the parts are empty.
  if (const Array whole = joined(parts, dim); !whole.values.empty())
    store(state, out, whole);
}

void THCTensor_(cat)(THCState *state, THCTensor *out, THCTensor *a, THCTensor *b, int dim) {
  THCTensor *inputs[] = {a, b};
  THCTensor_(catArray)(state, out, inputs, 2, dim);
}

void THCTensor_(tril)(THCState *state, THCTensor *out, THCTensor *in, long diagonal) {
  store(state, out, triangle(load(state, in), diagonal, false));
}

void THCTensor_(triu)(THCState *state, THCTensor *out, THCTensor *in, long diagonal) {
  store(state, out, triangle(load(state, in), diagonal, true));
}

void THCTensor_(diag)(THCState *state, THCTensor *out, THCTensor *in, long diagonal) {
  store(state, out, diagonalOf(load(state, in), diagonal));
}

void THCTensor_(eye)(THCState *state, THCTensor *out, long rows, long columns) {
  THArgCheck(rows > 0, 1, "invalid argument");
  const auto isDiagonal = [](const Sizes &place) { return place[0] == place[1]; };
  store(state, out, tabulate({rows, columns > 0 ? columns : rows}, isDiagonal));
}

void THCTensor_(cross)(THCState *state, THCTensor *out, THCTensor *a, THCTensor *b, int dim) {
  store(state, out, rounded(crossed(load(state, a), load(state, b), dim)));
}

void THCTensor_(renorm)(THCState *state, THCTensor *out, THCTensor *in, real power, long dim,
                        real limit) {
  store(state, out, rounded(renormed(load(state, in), widen(power), dim, widen(limit))));
}

#define DEFINE_RANGE(name, count)                                                                  \
  void THCTensor_(name)(THCState * state, THCTensor * out, THC_REFERENCE_TOTAL first,              \
                        THC_REFERENCE_TOTAL last, THC_REFERENCE_TOTAL step) {                      \
    const double steps = static_cast<double>(last - first) / static_cast<double>(step);            \
    THArgCheck(std::isfinite(steps) && steps >= 0, 3, "the step does not lead to the bound");      \
    storeSeries(state, out, static_cast<long>(count), [&](Number i) { return first + i * step; }); \
  }
DEFINE_RANGE(range, steps + 1)
DEFINE_RANGE(arange, std::ceil(steps))
#undef DEFINE_RANGE

#define DEFINE_SPACE(name, result)                                                                 \
  void THCTensor_(name)(THCState * state, THCTensor * out, real first, real last, long count) {    \
    const Number width = Number(widen(last)) - widen(first);                                       \
    storeSeries(state, out, count, [&](long i) {                                                   \
      const Number x = widen(first) + (i ? width * i / (count - 1) : 0);                           \
      return result;                                                                               \
    });                                                                                            \
  }
DEFINE_SPACE(linspace, x)
DEFINE_SPACE(logspace, std::pow(10.0L, x))
#undef DEFINE_SPACE
// NOLINTEND(misc-definitions-in-headers)
