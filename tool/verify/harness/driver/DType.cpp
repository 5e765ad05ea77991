#include "DType.h"

#include "THCTensorTypeUtils.cuh"

#include <array>
#include <cmath>
#include <cuda_bf16.h>

template <>
struct thc_reference::Bounds<__nv_bfloat16> {
  static constexpr float lowest = -3.38e38F, highest = 3.38e38F;
};

namespace harness {
namespace {

/// References that the harness holds, so that code which frees an argument does not destroy it.
constexpr int SpareReferences = 1000;

template <typename T>
void store(void *element, long double value) {
  if constexpr (std::is_same_v<T, bool>)
    *static_cast<T *>(element) = static_cast<long>(value) % 2 != 0;
  else if constexpr (std::is_integral_v<T>)
    *static_cast<T *>(element) = static_cast<T>(static_cast<long>(value));
  else
    *static_cast<T *>(element) = ScalarConvert<double, T>::to(static_cast<double>(value));
}

template <typename T>
long double load(const void *element) {
  return thc_reference::widen(*static_cast<const T *>(element));
}

template <typename T>
std::vector<long double> extremes() {
  const long double highest = thc_reference::Bounds<T>::highest;
  const long double lowest = thc_reference::Bounds<T>::lowest;
  if constexpr (std::is_integral_v<T>)
    return {0, 1, -1, highest, highest - 1, lowest, lowest + 1};
  const long double subnormal = std::is_same_v<T, half>
                                    ? 0x1p-24L
                                    : std::numeric_limits<thc_reference::Wide<T>>::denorm_min();
  // 100 overflows exp in float, and 300 a byte.
  return {std::nanl(""), HUGE_VALL, -HUGE_VALL, 0.0L, -0.0L, highest,
          lowest,        subnormal, -subnormal, 100,  -300};
}

template <typename Tensor>
TensorState stateOf(const void *erased) {
  const auto &tensor = *static_cast<const Tensor *>(erased);
  TensorState state;
  state.size.assign(tensor.size, tensor.size + tensor.nDimension);
  state.stride.assign(tensor.stride, tensor.stride + tensor.nDimension);
  state.offset = tensor.storageOffset;
  state.storageSize = tensor.storage ? tensor.storage->size : 0;
  state.storage = tensor.storage ? reinterpret_cast<char *>(tensor.storage->data) : nullptr;
  state.refcount = tensor.refcount;
  return state;
}

template <typename Tensor>
void destroy(THCState *state, void *tensor) {
  static_cast<Tensor *>(tensor)->refcount = 1;
  TensorUtils<Tensor>::free(state, static_cast<Tensor *>(tensor));
}

template <typename Tensor, auto setStorage>
void *newTensor(THCState *state, Geometry geometry, void *sharing) {
  Tensor *tensor = TensorUtils<Tensor>::newTensor(state);
  tensor->refcount += SpareReferences;
  // Setting a size is what gives a tensor its storage.
  if (!sharing)
    setStorage(state, tensor, nullptr, 0, 1, &geometry.storageSize, nullptr);
  setStorage(state, tensor, (sharing ? static_cast<Tensor *>(sharing) : tensor)->storage,
             geometry.offset, static_cast<int>(geometry.size.size()), geometry.size.data(),
             geometry.stride.data());
  return tensor;
}

template <typename T, typename Tensor = T>
DType elements(const char *name) {
  // A faulty side may leave any byte in a bool.
  using Bits = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;
  return {name,     sizeof(T),  !std::is_integral_v<T>, typeid(T), typeid(Tensor *),
          store<T>, load<Bits>, extremes<T>(),          nullptr,   nullptr,
          nullptr};
}

template <typename Tensor, auto setStorage>
DType describe(const char *name) {
  DType dtype = elements<typename TensorUtils<Tensor>::DataType, Tensor>(name);
  dtype.newTensor = newTensor<Tensor, setStorage>;
  dtype.stateOf = stateOf<Tensor>;
  dtype.destroy = destroy<Tensor>;
  return dtype;
}

} // namespace

bool DType::same(const void *a, const void *b) const {
  return memcmp(a, b, size) == 0 || (std::isnan(load(a)) && std::isnan(load(b)));
}

std::string DType::print(const void *element) const {
  unsigned long bits = 0;
  memcpy(&bits, element, size);
  std::array<char, 64> text{};
  if (floating)
    snprintf(text.data(), text.size(), "%.*Lg (0x%0*lx)", static_cast<int>(2 * size + 1),
             load(element), static_cast<int>(2 * size), bits);
  else
    snprintf(text.data(), text.size(), "%.0Lf", load(element));
  return text.data();
}

const std::vector<DType> &dtypes() {
  static const std::vector<DType> all = {
      describe<THCudaByteTensor, THCudaByteTensor_setStorageNd>("byte"),
      describe<THCudaCharTensor, THCudaCharTensor_setStorageNd>("char"),
      describe<THCudaShortTensor, THCudaShortTensor_setStorageNd>("short"),
      describe<THCudaIntTensor, THCudaIntTensor_setStorageNd>("int"),
      describe<THCudaLongTensor, THCudaLongTensor_setStorageNd>("long"),
      describe<THCudaHalfTensor, THCudaHalfTensor_setStorageNd>("half"),
      describe<THCudaTensor, THCudaTensor_setStorageNd>("float"),
      describe<THCudaDoubleTensor, THCudaDoubleTensor_setStorageNd>("double"),
      elements<bool>("bool"),
      elements<__nv_bfloat16>("bfloat16"),
  };
  return all;
}

const DType *dtypeOf(const std::type_info &type) {
  for (const DType &dtype : dtypes())
    if (dtype.newTensor && (dtype.element == type || dtype.tensorPointer == type))
      return &dtype;
  return nullptr;
}

const DType *dtypeNamed(const std::string &name) {
  for (const DType &dtype : dtypes())
    if (dtype.name == name)
      return &dtype;
  return nullptr;
}

} // namespace harness
