// Copies of storages, and those of tensors in which one or both are on the host.
#include "Internal.h"

using namespace thc_reference;

namespace {

/// The host's half has the bits of the device's.
template <typename T>
using Readable = std::conditional_t<std::is_same_v<T, THHalf>, half, T>;
/// Holds any element exactly.
using Numbers = std::vector<long double>;

template <typename T>
Numbers load(THCState *state, const View &view) {
  const auto values = read<Readable<T>>(state, view);
  waits(state);
  return {values.begin(), values.end()};
}

template <typename T>
void store(THCState *state, const View &view, const Numbers &numbers) {
  THArgCheck(countOf(view) == static_cast<long>(numbers.size()), 2, "sizes do not match");
  write<Readable<T>>(state, view, {numbers.begin(), numbers.end()});
  waits(state);
}

template <typename Storage>
using ElementOf = std::remove_pointer_t<decltype(Storage::data)>;

template <typename Tensor>
Numbers load(THCState *state, const Tensor *tensor) {
  return load<ElementOf<std::remove_pointer_t<decltype(Tensor::storage)>>>(state, viewOf(tensor));
}
template <typename Tensor>
void store(THCState *state, Tensor *tensor, const Numbers &numbers) {
  store<ElementOf<std::remove_pointer_t<decltype(Tensor::storage)>>>(state, viewOf(tensor),
                                                                     numbers);
}

template <typename Storage>
Numbers loadAll(THCState *state, const Storage *storage) {
  return load<ElementOf<Storage>>(state, matrix(storage->data, storage->size, 1, 1, 1));
}
template <typename Storage>
void storeAll(THCState *state, Storage *storage, const Numbers &numbers) {
  store<ElementOf<Storage>>(state, matrix(storage->data, storage->size, 1, 1, 1), numbers);
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of names.
#define DEFINE_PAIR(Host, Device, Source, SourceDevice)                                            \
  void Host##Tensor_copy##Source(Host##Tensor *self, TH##Source##Tensor *source) {                 \
    store(hostState, self, load(hostState, source));                                               \
  }                                                                                                \
  void Device##Tensor_copy##Source(THCState *state, Device##Tensor *self,                          \
                                   TH##Source##Tensor *source) {                                   \
    store(state, self, load(hostState, source));                                                   \
  }                                                                                                \
  void Host##Tensor_copyCuda##Source(THCState *state, Host##Tensor *self,                          \
                                     SourceDevice##Tensor *source) {                               \
    store(hostState, self, load(state, source));                                                   \
  }                                                                                                \
  void Host##Storage_copy##Source(Host##Storage *self, TH##Source##Storage *source) {              \
    storeAll(hostState, self, loadAll(hostState, source));                                         \
  }                                                                                                \
  void Device##Storage_copy##Source(THCState *state, Device##Storage *self,                        \
                                    TH##Source##Storage *source) {                                 \
    storeAll(state, self, loadAll(hostState, source));                                             \
  }
#define DEFINE_COPIES(Type, Host, Device)                                                          \
  DEFINE_PAIR(Host, Device, Byte, THCudaByte)                                                      \
  DEFINE_PAIR(Host, Device, Char, THCudaChar)                                                      \
  DEFINE_PAIR(Host, Device, Short, THCudaShort)                                                    \
  DEFINE_PAIR(Host, Device, Int, THCudaInt)                                                        \
  DEFINE_PAIR(Host, Device, Long, THCudaLong)                                                      \
  DEFINE_PAIR(Host, Device, Half, THCudaHalf)                                                      \
  DEFINE_PAIR(Host, Device, Float, THCuda)                                                         \
  DEFINE_PAIR(Host, Device, Double, THCudaDouble)                                                  \
  void Host##Tensor_copy(Host##Tensor *self, Host##Tensor *source) {                               \
    Host##Tensor_copy##Type(self, source);                                                         \
  }                                                                                                \
  void Host##Tensor_copyCuda(THCState *state, Host##Tensor *self, Device##Tensor *source) {        \
    Host##Tensor_copyCuda##Type(state, self, source);                                              \
  }                                                                                                \
  void Device##Tensor_copyCPU(THCState *state, Device##Tensor *self, Host##Tensor *source) {       \
    Device##Tensor_copy##Type(state, self, source);                                                \
  }                                                                                                \
  void Host##Storage_copyCuda(THCState *state, Host##Storage *self, Device##Storage *source) {     \
    storeAll(hostState, self, loadAll(state, source));                                             \
  }                                                                                                \
  void Device##Storage_copyCPU(THCState *state, Device##Storage *self, Host##Storage *source) {    \
    Device##Storage_copy##Type(state, self, source);                                               \
  }                                                                                                \
  void Device##Storage_copy(THCState *state, Device##Storage *self, Device##Storage *source) {     \
    storeAll(state, self, loadAll(state, source));                                                 \
  }                                                                                                \
  void Device##Storage_copyCuda(THCState *state, Device##Storage *self, Device##Storage *source) { \
    Device##Storage_copy(state, self, source);                                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_COPIES(Byte, THByte, THCudaByte)
DEFINE_COPIES(Char, THChar, THCudaChar)
DEFINE_COPIES(Short, THShort, THCudaShort)
DEFINE_COPIES(Int, THInt, THCudaInt)
DEFINE_COPIES(Long, THLong, THCudaLong)
DEFINE_COPIES(Half, THHalf, THCudaHalf)
DEFINE_COPIES(Float, THFloat, THCuda)
DEFINE_COPIES(Double, THDouble, THCudaDouble)
