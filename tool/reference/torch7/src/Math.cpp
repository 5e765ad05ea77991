// Arithmetic other than apply, copy, equal and neg. Both sides of a comparison share it, so it has
// THC's shapes and errors, but rounds as the host does.
#include "Blas.h"

#include <functional>
#include <numeric>

using namespace thc_reference;

namespace {

template <typename T>
T rounded(T value) {
  trace.rounded = true;
  return value;
}

/// Fills `out`, shaped as `first`, with `combine` of the elements of `first` and of `others`.
template <typename Tensor, typename Combine, typename... Others>
void map(THCState *state, Tensor *out, Combine combine, Tensor *first, Others *...others) {
  auto values = read(state, first);
  const auto store = [&](const auto &...rest) {
    THArgCheck(((rest.size() == values.size()) && ...), 3, "sizes do not match");
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = combine(values[i], rest[i]...);
  };
  store(read(state, others)...);
  TensorUtils<Tensor>::resizeAs(state, out, first);
  write(state, out, values);
}

template <typename Tensor>
void sumAlong(THCState *state, Tensor *out, Tensor *in, long dim, int keepdim) {
  THArgCheck(dim >= 0 && dim < in->nDimension, 3, "dimension out of range");
  trace.rounded = true;
  const auto values = read(state, in);
  const long length = in->size[dim];
  const long inner =
      std::accumulate(in->size + dim + 1, in->size + in->nDimension, 1L, std::multiplies<>());
  std::vector<Sum<Element<Tensor>>> sums(values.size() / length);
  for (size_t i = 0; i < values.size(); ++i)
    sums[i / (inner * length) * inner + i % inner] += values[i];

  THLongStorage *sizes = TensorUtils<Tensor>::newSizeOf(state, in);
  sizes->data[dim] = 1;
  TensorUtils<Tensor>::resize(state, out, sizes, nullptr);
  THLongStorage_free(sizes);
  write(state, out, sums);
  if (!keepdim)
    TensorUtils<Tensor>::squeeze1d(state, out, out, static_cast<int>(dim));
}

/// The matrix at `batch` of a tensor of three dimensions, or all of a tensor of two.
template <typename Tensor>
View matrixOf(const Tensor *tensor, long batch) {
  const int rows = tensor->nDimension - 2;
  return matrix(tensor->storage->data + tensor->storageOffset + batch * tensor->stride[0],
                tensor->size[rows], tensor->stride[rows], tensor->size[rows + 1],
                tensor->stride[rows + 1]);
}

template <typename Tensor, typename T = Element<Tensor>>
void addProducts(THCState *state, int dims, Tensor *out, T beta, Tensor *in, T alpha, Tensor *a,
                 Tensor *b) {
  if (in->nDimension != dims || a->nDimension != dims || b->nDimension != dims)
    THError("expected tensors of %d dimensions", dims);
  const int rows = dims - 2;
  const long batches = rows ? in->size[0] : 1;
  if (in->size[rows] != a->size[rows] || in->size[rows + 1] != b->size[rows + 1] ||
      a->size[rows + 1] != b->size[rows] ||
      (rows && (a->size[0] != batches || b->size[0] != batches)))
    THError("size mismatch");
  map(state, out, [](auto x) { return x; }, in);
  for (long batch = 0; batch < batches; ++batch)
    multiply<T>(state, widen(beta), matrixOf(out, batch), widen(alpha), matrixOf(a, batch),
                matrixOf(b, batch));
}

} // namespace

#define THC_REFERENCE_TOTAL accreal
#define THC_GENERIC_FILE "generic/Math.h"
#include "THCGenerateAllTypes.h"

// TH sums floats as doubles.
#undef THC_REFERENCE_TOTAL
#define THC_REFERENCE_TOTAL std::conditional_t<std::is_integral_v<real>, long, double>
#define THC_REFERENCE_HOST_FILE "generic/HostMath.h"
#include "OnHost.h"
