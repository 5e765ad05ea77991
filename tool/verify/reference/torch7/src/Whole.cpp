// The functions that look at whole lines or tensors, as calls of Array.h.
#include "Array.h"
#include "Internal.h"

#include <cmath>
#include <numeric>

using namespace thc_reference;

// The generic file defines one for each tensor type, and needs these two before their turn.
static void resizeTo(THCState *state, THCudaLongTensor *tensor, Sizes sizes);
static void resizeTo(THCState *state, THLongTensor *tensor, Sizes sizes);

namespace {

template <typename Tensor>
Array load(THCState *state, const Tensor *tensor) {
  const auto values = read(state, tensor);
  return {{tensor->size, tensor->size + tensor->nDimension}, {values.begin(), values.end()}};
}

template <typename Tensor>
Array loadIndices(THCState *state, const Tensor *tensor) {
  return shifted(load(state, tensor), -TH_INDEX_BASE);
}

template <typename Tensor>
void store(THCState *state, Tensor *tensor, const Array &array) {
  resizeTo(state, tensor, array.sizes);
  write(state, tensor, {array.values.begin(), array.values.end()});
}

/// The values of a tensor whose result is a number, which THC waited for.
template <typename Tensor>
Line all(THCState *state, const Tensor *tensor) {
  waits(state);
  return load(state, tensor).values;
}

/// Stores the elements of `in` at `places` along `dim`, and those places.
template <typename Tensor, typename Indices>
void pick(THCState *state, Tensor *values, Indices *indices, const Array &in, long dim,
          const Array &places, bool keepdim) {
  store(state, values, squeezed(gathered(in, dim, places), dim, keepdim));
  store(state, indices, squeezed(shifted(places, TH_INDEX_BASE), dim, keepdim));
}

/// A tensor that already has as many elements keeps its shape.
template <typename Tensor>
void storeSeries(THCState *state, Tensor *out, long count,
                 const std::function<Number(long)> &term) {
  THArgCheck(count > 0, 2, "invalid number of points");
  Array series = tabulate({count}, [&](const Sizes &place) { return term(place[0]); });
  if (countOf(viewOf(out)) == count)
    series.sizes.assign(out->size, out->size + out->nDimension);
  store(state, out, rounded(series));
}

Array constant(const Sizes &sizes, Number value) {
  return tabulate(sizes, [&](const Sizes &) { return value; });
}

template <typename Compare>
Array compared(Array a, const Array &b, Compare compare) {
  THArgCheck(a.values.size() == b.values.size(), 3, "sizes do not match");
  for (size_t i = 0; i < a.values.size(); ++i)
    a.values[i] = compare(a.values[i], b.values[i]);
  return a;
}

/// A product of integers wraps around.
template <typename T>
Number times(Number a, Number b) {
  const auto bits = [](Number x) { return static_cast<unsigned long>(static_cast<long>(x)); };
  return std::is_integral_v<T> ? static_cast<long>(bits(a) * bits(b)) : a * b;
}

template <typename T>
Number productOf(const Line &line) {
  return std::accumulate(line.begin(), line.end(), Number(1), times<T>);
}

template <typename Step>
Array scanned(const Array &array, long dim, Step step) {
  return mapLines(array, dim, [&](Line line) {
    std::partial_sum(line.begin(), line.end(), line.begin(), step);
    return line;
  });
}

} // namespace

#define THC_REFERENCE_INDICES THCudaLongTensor
#define THC_REFERENCE_MASK THCudaByteTensor
#define THC_GENERIC_FILE "generic/Whole.h"
#include "THCGenerateAllTypes.h"

#undef THC_REFERENCE_INDICES
#undef THC_REFERENCE_MASK
#define THC_REFERENCE_INDICES THLongTensor
#define THC_REFERENCE_MASK THByteTensor
#define THC_REFERENCE_HOST_FILE "generic/Whole.h"
#include "OnHost.h"
