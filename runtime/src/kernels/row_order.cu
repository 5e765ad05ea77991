#include "row_order.cuh"

#include "tensoriter/detail/indexer.cuh"
#include "tensoriter/detail/tuning.h"
#include "tensoriter/error.h"

#include <cub/device/device_radix_sort.cuh>
#include <map>
#include <mutex>

namespace tensoriter::detail {
namespace {

template <class Index>
__global__ void make_entries(uint64_t *entries, const Index *indices, int64_t stride, int count,
                             int64_t rows) {
  const auto place = static_cast<int>(blockIdx.x * kThreads + threadIdx.x);
  if (place >= count)
    return;
  const int64_t rest = indices[place * stride] % rows;
  entries[place] = static_cast<uint64_t>(rest < 0 ? rest + rows : rest) << kPlaceBits | place;
}

/// The default pool hands its memory back to the driver at every synchronisation, and mapping it
/// again takes longer than the update. This one keeps what it has.
cudaMemPool_t pool_of(Device device) {
  static std::mutex mutex;
  static std::map<Device, cudaMemPool_t> pools;
  const std::lock_guard<std::mutex> lock(mutex);
  cudaMemPool_t &pool = pools[device];
  if (pool == nullptr) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    uint64_t keep = UINT64_MAX;
    // The first call may come during a graph capture, which this is no part of.
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    check_cuda(cudaThreadExchangeStreamCaptureMode(&mode));
    if (cudaMemPoolCreate(&pool, &properties) == cudaSuccess)
      cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep);
    cudaThreadExchangeStreamCaptureMode(&mode);
    check_cuda(take_error());
  }
  return pool;
}

} // namespace

RowOrder::RowOrder(cudaStream_t stream, const TensorView &indices, int64_t first, int count,
                   int64_t rows)
    : memory_(nullptr, Release{stream}) {
  int end_bit = kPlaceBits + 1;
  while (((rows - 1) >> (end_bit - kPlaceBits)) != 0)
    ++end_bit;
  cub::DoubleBuffer<uint64_t> buffers;
  size_t sort_bytes = 0;
  // The sort is stable, so the places need not be part of its key.
  const auto sort = [&](void *space) {
    check_cuda(cub::DeviceRadixSort::SortKeys(space, sort_bytes, buffers, count, kPlaceBits,
                                              end_bit, stream));
  };
  sort(nullptr);

  void *memory = nullptr;
  check_cuda(cudaMallocFromPoolAsync(&memory, 2 * sizeof(uint64_t) * count + sort_bytes,
                                     pool_of(indices.device()), stream));
  memory_.reset(memory);
  auto *entries = static_cast<uint64_t *>(memory);
  buffers = {entries, entries + count};

  const int64_t stride = indices.strides()[0];
  const auto fill = [&](const auto *values) {
    make_entries<<<ceil_div(count, kThreads), kThreads, 0, stream>>>(
        entries, values + first * stride, stride, count, rows);
  };
  if (indices.dtype() == DType::Int32)
    fill(static_cast<const int32_t *>(indices.data()));
  else
    fill(static_cast<const int64_t *>(indices.data()));
  check_cuda(take_error());
  sort(entries + 2 * int64_t{count});
  entries_ = buffers.Current();
}

} // namespace tensoriter::detail
