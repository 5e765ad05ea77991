// All the device memory of one call. Both sides get the same addresses, fresh memory is poisoned,
// and one transfer brings back every result together with the bytes around it.
#pragma once

#include "THCGeneral.h"

#include <map>
#include <vector>

namespace harness {

class Arena {
public:
  Arena();
  Arena(const Arena &) = delete;

  THCDeviceAllocator *allocator() { return &hooks; }
  /// Forgets every block, and poisons the memory again.
  void reset();
  /// Whether these bytes lie in the arena but not within one block.
  bool strays(const void *first, size_t bytes) const;

  /// Waits for the device and brings its memory to the host, for the two functions below.
  cudaError_t fetch();
  const char *fetched(const char *device) const { return &image[device - base]; }
  /// Whether anything was written between the blocks.
  bool overrun() const;

private:
  cudaError_t allocate(void **block, size_t bytes);

  char *base = nullptr;
  size_t used;
  /// From each block's offset to its size.
  std::map<size_t, size_t> blocks;
  std::vector<char> image;
  THCDeviceAllocator hooks{};
};

} // namespace harness
