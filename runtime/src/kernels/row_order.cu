#include "row_order.cuh"

#include "tensoriter/detail/indexer.cuh"
#include "tensoriter/detail/tuning.h"
#include "tensoriter/error.h"

#include <cub/device/device_radix_sort.cuh>
#include <map>
#include <mutex>

namespace tensoriter::detail {
namespace {

using Word = unsigned long long; // the type of the 64-bit atomics

/// A batch as a kernel reads it, one index a thread.
struct Indices {
  const void *data;
  int64_t stride;
  int64_t first;
  int64_t rows;
  int count;
  bool is_int32;

  explicit Indices(const IndexBatch &batch)
      : data(batch.indices.data()), stride(batch.indices.strides()[0]), first(batch.first),
        rows(batch.rows), count(batch.count), is_int32(batch.indices.dtype() == DType::Int32) {}

  __device__ uint64_t entry(int place) const {
    const int64_t at = (first + place) * stride;
    const int64_t rest = (is_int32 ? static_cast<const int32_t *>(data)[at]
                                   : static_cast<const int64_t *>(data)[at]) %
                         rows;
    return static_cast<uint64_t>(rest < 0 ? rest + rows : rest) << kPlaceBits | place;
  }
};

__global__ void make_entries(Indices indices, uint64_t *entries) {
  const auto place = static_cast<int>(blockIdx.x * kThreads + threadIdx.x);
  if (place < indices.count)
    entries[place] = indices.entry(place);
}

/// Each row's latest entry, plus 1, ends up in an open-addressed table. Of two that meet in a slot,
/// the earlier is superseded. The table and the entries start as zeros.
__global__ void claim_rows(Indices indices, Word *entries, Word *table, int table_bits) {
  const auto place = static_cast<int>(blockIdx.x * kThreads + threadIdx.x);
  if (place >= indices.count)
    return;
  const Word own = indices.entry(place);
  atomicOr(&entries[place], own);
  constexpr Word kGoldenRatio = 0x9E3779B97F4A7C15;
  for (Word slot = row_of(own) * kGoldenRatio >> (64 - table_bits);;
       slot = (slot + 1) % (Word{1} << table_bits)) {
    const Word found = atomicCAS(&table[slot], 0, own + 1);
    if (found == 0)
      return;
    if (row_of(found - 1) == row_of(own)) {
      const Word rival = atomicMax(&table[slot], own + 1) - 1;
      atomicOr(&entries[place_of(rival < own ? rival : own)], Word{kSuperseded});
      return;
    }
  }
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

RowEntries reserve(cudaStream_t stream, Device device, size_t bytes) {
  uint64_t *memory = nullptr;
  check_cuda(cudaMallocFromPoolAsync(&memory, bytes, pool_of(device), stream));
  return {{memory, {stream}}, memory};
}

/// The least positive number of bits that can count up to `limit`, exclusive.
int bits_for(int64_t limit) {
  int bits = 1;
  while (((limit - 1) >> bits) != 0)
    ++bits;
  return bits;
}

} // namespace

RowEntries sort_by_row(cudaStream_t stream, const IndexBatch &batch) {
  cub::DoubleBuffer<uint64_t> buffers;
  size_t sort_bytes = 0;
  // The sort is stable, so the places need not be part of its key.
  const auto sort = [&](void *space) {
    check_cuda(cub::DeviceRadixSort::SortKeys(space, sort_bytes, buffers, batch.count, kPlaceBits,
                                              kPlaceBits + bits_for(batch.rows), stream));
  };
  sort(nullptr);
  const size_t count = batch.count;
  RowEntries entries =
      reserve(stream, batch.indices.device(), 2 * count * sizeof(uint64_t) + sort_bytes);
  uint64_t *memory = entries.memory.get();
  buffers = {memory, memory + count};
  make_entries<<<ceil_div(batch.count, kThreads), kThreads, 0, stream>>>(Indices(batch), memory);
  check_cuda(take_error());
  sort(memory + 2 * count);
  entries.data = buffers.Current();
  return entries;
}

RowEntries mark_superseded(cudaStream_t stream, const IndexBatch &batch) {
  const int table_bits = bits_for(batch.count) + 1; // at most half full
  const size_t bytes = (batch.count + (size_t{1} << table_bits)) * sizeof(Word);
  RowEntries entries = reserve(stream, batch.indices.device(), bytes);
  auto *memory = reinterpret_cast<Word *>(entries.memory.get());
  check_cuda(cudaMemsetAsync(memory, 0, bytes, stream));
  claim_rows<<<ceil_div(batch.count, kThreads), kThreads, 0, stream>>>(
      Indices(batch), memory, memory + batch.count, table_bits);
  check_cuda(take_error());
  return entries;
}

} // namespace tensoriter::detail
