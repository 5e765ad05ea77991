// Of the entries that name one row, a single one does the work of them all.
#include "../arithmetic.h"
#include "../kernels.h"
#include "row_order.cuh"
#include "tensoriter/detail/indexer.cuh"
#include "tensoriter/detail/ports.cuh"

#include <algorithm>

namespace tensoriter::detail {
namespace {

/// Units a thread. Its data loads wait for its entry, so it needs more of them in flight.
constexpr int kUnroll = 4;

/// A unit is an element, or a vector of them. Operand 0 is y and operand 1 is v.
struct RowJob {
  const uint64_t *entries;
  uint32_t count;
  uint32_t units_per_row;
  Divider threads_per_row;
  int64_t y_stride;
  int64_t v_stride;
  Indexer<2> units;

  /// Gives the thread its entry and its units in row 0. Returns how many of those are real.
  __device__ int assign(uint32_t &entry, char *(&addresses)[2][kUnroll]) const {
    entry = blockIdx.x * kThreads + threadIdx.x;
    const uint32_t first = threads_per_row.take_remainder(entry);
    uint32_t indices[kUnroll];
    int real = 0;
    for (int u = 0; u < kUnroll; ++u) {
      indices[u] = first + u * threads_per_row.divisor;
      real += indices[u] < units_per_row;
    }
    units.locate(indices, addresses);
    return entry < count ? real : 0;
  }

  __device__ bool names(uint32_t entry, int64_t row) const {
    return entry < count && row_of(entries[entry]) == row;
  }
};

template <class Unit>
__global__ void __launch_bounds__(kThreads) set_rows_kernel(const __grid_constant__ RowJob job) {
  uint32_t entry = 0;
  char *addresses[2][kUnroll];
  const int real = job.assign(entry, addresses);
  if (real == 0)
    return;
  const uint64_t own = job.entries[entry];
  if ((own & kSuperseded) != 0)
    return;
  Unit units[kUnroll] = {};
  for (int u = 0; u < kUnroll; ++u)
    if (u < real)
      units[u] = load<Unit>(addresses[1][u] + place_of(own) * job.v_stride);
  for (int u = 0; u < kUnroll; ++u)
    if (u < real)
      store(addresses[0][u] + row_of(own) * job.y_stride, units[u]);
}

template <class T, int V>
__global__ void __launch_bounds__(kThreads)
    add_rows_kernel(const __grid_constant__ RowJob job, bool subtract) {
  uint32_t entry = 0;
  char *addresses[2][kUnroll];
  const int real = job.assign(entry, addresses);
  if (real == 0)
    return;
  const int64_t row = row_of(job.entries[entry]);
  if (job.names(entry - 1, row)) // entry 0 wraps past the count
    return;
  Pack<T, V> totals[kUnroll] = {};
  for (int u = 0; u < kUnroll; ++u)
    if (u < real)
      totals[u] = load<Pack<T, V>>(addresses[0][u] + row * job.y_stride);
  do {
    const int64_t offset = place_of(job.entries[entry]) * job.v_stride;
    Pack<T, V> terms[kUnroll] = {};
    for (int u = 0; u < kUnroll; ++u)
      if (u < real)
        terms[u] = load<Pack<T, V>>(addresses[1][u] + offset);
#pragma unroll
    for (int i = 0; i < kUnroll * V; ++i) {
      T &total = totals[i / V].values[i % V];
      const auto term = convert<opmath_t<T>>(terms[i / V].values[i % V]);
      total = convert<T>(sum(convert<opmath_t<T>>(total), subtract ? negated(term) : term));
    }
  } while (job.names(++entry, row));
  for (int u = 0; u < kUnroll; ++u)
    if (u < real)
      store(addresses[0][u] + row * job.y_stride, totals[u]);
}

template <class T, int V>
void launch_job(cudaStream_t stream, RowUpdate update, const RowJob &job) {
  const uint32_t blocks = ceil_div(int64_t{job.count} * job.threads_per_row.divisor, kThreads);
  if (update == RowUpdate::Set)
    set_rows_kernel<Bits<sizeof(T) * V>><<<blocks, kThreads, 0, stream>>>(job);
  else if constexpr (!std::is_same_v<T, bool>)
    add_rows_kernel<T, V><<<blocks, kThreads, 0, stream>>>(job, update == RowUpdate::Sub);
}

Layout first_row(const TensorView &view) {
  Layout layout = view.layout();
  layout.numel /= layout.sizes[--layout.ndim];
  return layout;
}

} // namespace

void rows_kernel(cudaStream_t stream, RowUpdate update, const TensorView &y,
                 const TensorView &indices, const TensorView &v) {
  const DeviceGuard guard(y.device());
  check_cuda(take_error());
  const Layout layouts[] = {first_row(y), first_row(v)};
  const int64_t y_stride = y.strides()[0] * layouts[0].element_size;
  const int64_t v_stride = v.strides()[0] * layouts[1].element_size;
  Iteration row;
  row.pair(layouts, 2);
  row.simplify(0);
  const bool by_vectors = (y_stride | v_stride) % kVectorBytes == 0 && row.regroup(kVectorBytes);

  for (int64_t first = 0; first < indices.numel(); first += kRowBatch) {
    const auto count = static_cast<int>(std::min<int64_t>(indices.numel() - first, kRowBatch));
    const IndexBatch batch{indices, first, count, y.sizes()[0]};
    const RowEntries entries =
        update == RowUpdate::Set ? mark_superseded(stream, batch) : sort_by_row(stream, batch);
    row.split(kMaxLaunchElements / count, [&](const Iteration &piece) {
      const RowJob job{entries.data,
                       static_cast<uint32_t>(count),
                       static_cast<uint32_t>(piece.numel()),
                       Divider(ceil_div(piece.numel(), kUnroll)),
                       y_stride,
                       v_stride,
                       Indexer<2>(piece)};
      visit_dtype(y.dtype(), [&](auto tag) {
        using T = typename decltype(tag)::type;
        if (by_vectors)
          launch_job<T, kVectorBytes / sizeof(T)>(stream, update, job);
        else
          launch_job<T, 1>(stream, update, job);
      });
    });
    row.data[1] += count * v_stride;
  }
  check_cuda(take_error());
}

} // namespace tensoriter::detail
