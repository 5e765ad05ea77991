#include "Arena.h"

namespace harness {
namespace {

constexpr size_t Capacity = size_t{32} << 20;
/// The least gap between blocks, and their alignment, which is cudaMalloc's.
constexpr size_t Guard = 256;
constexpr char Poison = 0x5a;

bool isPoison(const char *bytes, size_t count) {
  return bytes[0] == Poison && memcmp(bytes, bytes + 1, count - 1) == 0;
}

} // namespace

Arena::Arena() : used(Capacity) {
  THCudaCheck(cudaMalloc(&base, Capacity));
  hooks.state = this;
  hooks.malloc = [](void *self, void **block, size_t bytes, cudaStream_t) {
    return static_cast<Arena *>(self)->allocate(block, bytes);
  };
  hooks.free = [](void *, void *) { return cudaSuccess; };
}

void Arena::reset() {
  // After an overrun there is no telling how far the writes went.
  const bool clean = image.size() == used && !overrun();
  THCudaCheck(cudaMemset(base, Poison, clean ? used : Capacity));
  blocks.clear();
  image.clear();
  used = Guard;
}

cudaError_t Arena::allocate(void **block, size_t bytes) {
  if (bytes > Capacity || used + bytes + 2 * Guard > Capacity)
    return cudaErrorMemoryAllocation;
  *block = base + used;
  blocks[used] = bytes;
  used += (bytes + 2 * Guard - 1) / Guard * Guard;
  return cudaSuccess;
}

bool Arena::strays(const void *first, size_t bytes) const {
  const size_t offset = reinterpret_cast<uintptr_t>(first) - reinterpret_cast<uintptr_t>(base);
  if (offset >= Capacity)
    return first == nullptr;
  auto after = blocks.upper_bound(offset);
  return after == blocks.begin() ||
         offset + bytes > std::prev(after)->first + std::prev(after)->second;
}

cudaError_t Arena::fetch() {
  image.resize(used);
  const cudaError_t status = cudaDeviceSynchronize();
  return status != cudaSuccess ? status
                               : cudaMemcpy(image.data(), base, used, cudaMemcpyDeviceToHost);
}

bool Arena::overrun() const {
  size_t gap = 0;
  for (const auto &[offset, bytes] : blocks) {
    if (!isPoison(&image[gap], offset - gap))
      return true;
    gap = offset + bytes;
  }
  return !isPoison(&image[gap], used - gap);
}

} // namespace harness
