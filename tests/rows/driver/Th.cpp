// The legacy side: a real TH, or the reference THC.
#include "Side.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <stdexcept>

#ifdef ROWS_CUDA
#include <THC/THC.h>
THCState *state;
#else
#include <TH/TH.h>
#endif

namespace rows {
namespace {

struct Functions {
  Handle (*newStorage)(int64_t);
  int64_t (*sizeOf)(Handle);
  char *(*dataOf)(Handle);
  Handle (*newTensor)(Handle, Layout);
  Layout (*layoutOf)(Handle);
  Handle (*storageOf)(Handle);
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of names.
#define ROWS_FUNCTIONS(T, ...)                                                                     \
  Functions {                                                                                      \
    [](int64_t size) -> Handle { return T##Storage_newWithSize(__VA_ARGS__ size); },               \
        [](Handle storage) -> int64_t {                                                            \
          return T##Storage_size(__VA_ARGS__ static_cast<T##Storage *>(storage));                  \
        },                                                                                         \
        [](Handle storage) {                                                                       \
          return reinterpret_cast<char *>(                                                         \
              T##Storage_data(__VA_ARGS__ static_cast<T##Storage *>(storage)));                    \
        },                                                                                         \
        [](Handle storage, Layout layout) -> Handle {                                              \
          auto *tensor = T##Tensor_newWithSize1d(__VA_ARGS__ 0);                                   \
          T##Tensor_retain(__VA_ARGS__ tensor);                                                    \
          if (!storage)                                                                            \
            return tensor;                                                                         \
          const size_t rank = layout.sizes.size();                                                 \
          layout.sizes.resize(4, -1);                                                              \
          layout.strides.resize(4, -1);                                                            \
          ROWS_SET(T##Tensor_set, rank, __VA_ARGS__ tensor, static_cast<T##Storage *>(storage),    \
                   layout.offset);                                                                 \
          return tensor;                                                                           \
        },                                                                                         \
        [](Handle handle) {                                                                        \
          auto *tensor = static_cast<T##Tensor *>(handle);                                         \
          Layout layout{T##Tensor_storageOffset(__VA_ARGS__ tensor), {}, {}};                      \
          for (int d = 0; d < T##Tensor_nDimension(__VA_ARGS__ tensor); ++d) {                     \
            layout.sizes.push_back(T##Tensor_size(__VA_ARGS__ tensor, d));                         \
            layout.strides.push_back(T##Tensor_stride(__VA_ARGS__ tensor, d));                     \
          }                                                                                        \
          return layout;                                                                           \
        },                                                                                         \
        [](Handle tensor) -> Handle {                                                              \
          return T##Tensor_storage(__VA_ARGS__ static_cast<T##Tensor *>(tensor));                  \
        }                                                                                          \
  }
#if ROWS_YEAR > 2016
#define ROWS_SET(SET, rank, ...)                                                                   \
  SET##StorageNd(__VA_ARGS__, static_cast<int>(rank), layout.sizes.data(), layout.strides.data())
#else
#define ROWS_SET(SET, rank, ...)                                                                   \
  SET##Storage4d(__VA_ARGS__, layout.sizes[0], layout.strides[0], layout.sizes[1],                 \
                 layout.strides[1], layout.sizes[2], layout.strides[2], layout.sizes[3],           \
                 layout.strides[3])
#endif
// NOLINTEND(bugprone-macro-parentheses)

const Functions &functionsOf(const Kind &kind) {
  static const std::map<std::pair<std::string, bool>, Functions> All = {
      {{"Byte", false}, ROWS_FUNCTIONS(THByte)},
      {{"Char", false}, ROWS_FUNCTIONS(THChar)},
      {{"Short", false}, ROWS_FUNCTIONS(THShort)},
      {{"Int", false}, ROWS_FUNCTIONS(THInt)},
      {{"Long", false}, ROWS_FUNCTIONS(THLong)},
      {{"Float", false}, ROWS_FUNCTIONS(THFloat)},
      {{"Double", false}, ROWS_FUNCTIONS(THDouble)},
#if ROWS_YEAR > 2016
      {{"Half", false}, ROWS_FUNCTIONS(THHalf)},
#endif
#ifdef ROWS_CUDA
      {{"Byte", true}, ROWS_FUNCTIONS(THCudaByte, state, )},
      {{"Char", true}, ROWS_FUNCTIONS(THCudaChar, state, )},
      {{"Short", true}, ROWS_FUNCTIONS(THCudaShort, state, )},
      {{"Int", true}, ROWS_FUNCTIONS(THCudaInt, state, )},
      {{"Long", true}, ROWS_FUNCTIONS(THCudaLong, state, )},
      {{"Half", true}, ROWS_FUNCTIONS(THCudaHalf, state, )},
      {{"Float", true}, ROWS_FUNCTIONS(THCuda, state, )},
      {{"Double", true}, ROWS_FUNCTIONS(THCudaDouble, state, )},
#endif
  };
  return All.at({kind.dtype, kind.isCuda});
}

} // namespace

void startLibrary() {
#ifdef ROWS_CUDA
  state = THCState_alloc();
  THCudaInit(state);
#endif
#ifndef TH_REFERENCE_CHAR
  // A real TH would end the program.
  THSetErrorHandler([](const char *why, void *) { throw std::runtime_error(why); }, nullptr);
  THSetArgErrorHandler([](int, const char *why, void *) { throw std::runtime_error(why); },
                       nullptr);
#endif
}

bool hasScalars() { return ROWS_YEAR >= 2018; }

void copyBytes([[maybe_unused]] const Kind &kind, void *to, const void *from, size_t bytes) {
#ifdef ROWS_CUDA
  if (kind.isCuda)
    return THCudaCheck(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
#endif
  std::memcpy(to, from, bytes);
}

Handle newStorage(const Kind &kind, int64_t size) { return functionsOf(kind).newStorage(size); }
int64_t sizeOf(const Kind &kind, Handle storage) { return functionsOf(kind).sizeOf(storage); }
char *dataOf(const Kind &kind, Handle storage) { return functionsOf(kind).dataOf(storage); }
const void *identityOf(Handle storage) { return storage; }

Handle newTensor(const Kind &kind, Handle storage, const Layout &layout) {
  // Until 2018 TH had one kind of empty tensor, and would cut a shape of 4 x 0 down to 4.
  const bool isEmpty = !hasScalars() && std::count(layout.sizes.begin(), layout.sizes.end(), 0) > 0;
  return functionsOf(kind).newTensor(storage, isEmpty ? Layout{layout.offset, {0}, {1}} : layout);
}
Layout layoutOf(const Kind &kind, Handle handle) { return functionsOf(kind).layoutOf(handle); }
Handle storageOf(const Kind &kind, Handle tensor) { return functionsOf(kind).storageOf(tensor); }
void *newArray(const std::vector<Handle> &tensors) {
  return static_cast<void *>((new std::vector<Handle>(tensors))->data());
}

} // namespace rows
