// What the driver needs of a tensor library. Th.cpp has it for TH and THC, and Aten.cpp for ATen.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rows {

/// A tensor or a storage of the library, or null. None is ever freed.
using Handle = void *;
using Sizes = std::vector<int64_t>;

struct Kind {
  /// "Float".
  std::string dtype;
  bool isCuda;
};

struct Layout {
  int64_t offset;
  Sizes sizes, strides;
};

void startLibrary();
/// Whether a tensor with no dimensions has one element, and not none.
bool hasScalars();
void copyBytes(const Kind &kind, void *to, const void *from, size_t bytes);

Handle newStorage(const Kind &kind, int64_t size);
int64_t sizeOf(const Kind &kind, Handle storage);
char *dataOf(const Kind &kind, Handle storage);
/// The same for every handle of one storage.
const void *identityOf(Handle storage);

/// With no storage, it is the tensor that TH's `new` gives.
Handle newTensor(const Kind &kind, Handle storage, const Layout &layout);
Layout layoutOf(const Kind &kind, Handle handle);
Handle storageOf(const Kind &kind, Handle tensor);
/// As a function that takes several tensors wants them.
void *newArray(const std::vector<Handle> &tensors);

} // namespace rows
