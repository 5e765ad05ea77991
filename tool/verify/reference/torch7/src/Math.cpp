// Elementwise arithmetic and products, other than apply, copy, equal and neg. It has THC's shapes
// and errors, but rounds as the host does.
#include "Blas.h"

#include <numeric>

using namespace thc_reference;

namespace {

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

/// It has the sign of the divisor.
long flooredRemainder(long x, long y) {
  return x % y != 0 && (x < 0) != (y < 0) ? x % y + y : x % y;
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

/// A matrix as it is, and a vector as one column, or as one row.
template <typename Tensor>
View asMatrix(const Tensor *tensor, bool isRow = false) {
  if (tensor->nDimension == 2)
    return matrixOf(tensor, 0);
  THArgCheck(tensor->nDimension == 1, 2, "a vector or a matrix expected");
  const auto *data = tensor->storage->data + tensor->storageOffset;
  return isRow ? matrix(data, 1, 0, tensor->size[0], tensor->stride[0])
               : matrix(data, tensor->size[0], tensor->stride[0], 1, 0);
}

/// addmv and addr.
template <typename Tensor, typename T = Element<Tensor>>
void addProduct(THCState *state, Tensor *out, T beta, Tensor *in, T alpha, const View &a,
                const View &b) {
  const View sum = asMatrix(in);
  if (sum.size[0] != a.size[0] || sum.size[1] != b.size[1] || a.size[1] != b.size[0])
    THError("size mismatch");
  map(state, out, [](auto x) { return x; }, in);
  multiply<T>(state, widen(beta), asMatrix(out), widen(alpha), a, b);
}

} // namespace

#define THC_GENERIC_FILE "generic/Math.h"
#include "THCGenerateAllTypes.h"

#define THC_REFERENCE_HOST_FILE "generic/HostMath.h"
#include "OnHost.h"
