// Dense tensors on device 0, as ATen had them from 2018 to 2020.
#pragma once

#include <c10/util/Exception.h>
#include <c10/util/Half.h>

#include <memory>
#include <vector>

#define BUILD_NAMEDTENSOR

namespace caffe2 {

struct TypeMeta {
  const char *label = nullptr;
  size_t size = 0;

  template <class T>
  static TypeMeta Make() {
    return {typeid(T).name(), sizeof(T)};
  }
  template <class T>
  bool Match() const {
    return *this == Make<T>();
  }
  const char *name() const { return label; }
  bool operator==(const TypeMeta &other) const { return std::string_view(label) == other.label; }
  friend std::ostream &operator<<(std::ostream &out, TypeMeta type) { return out << type.label; }
};

} // namespace caffe2

namespace at {

using c10::BFloat16;
using c10::Half;
using ScalarType = caffe2::TypeMeta;
inline const ScalarType kByte = ScalarType::Make<uint8_t>();

struct IntArrayRef : std::vector<int64_t> {
  using vector::vector;
  bool equals(const IntArrayRef &other) const { return *this == other; }
  friend std::ostream &operator<<(std::ostream &out, const IntArrayRef &list) {
    out << '[';
    for (const int64_t &number : list)
      out << (&number == list.data() ? "" : ", ") << number;
    return out << ']';
  }
};

/// What the program that runs this code provides. The memory stays its own.
struct Host {
  cudaStream_t stream;
  void *(*allocate)(size_t bytes);
};

inline Host host;
inline cudaStream_t currentStream() { return host.stream; }

struct Storage {
  char *data = nullptr;
  size_t bytes = 0;

  /// Fresh bytes hold a pattern that is a valid element of every type, bool included.
  void grow(size_t wanted) {
    if (wanted <= bytes)
      return;
    void *fresh = host.allocate(wanted);
    AT_CUDA_CHECK(cudaMemset(fresh, 1, wanted));
    if (bytes > 0)
      AT_CUDA_CHECK(cudaMemcpy(fresh, data, bytes, cudaMemcpyDeviceToDevice));
    data = static_cast<char *>(fresh);
    bytes = wanted;
  }

  std::vector<char> read() const {
    std::vector<char> copy(bytes);
    AT_CUDA_CHECK(cudaStreamSynchronize(currentStream()));
    if (bytes > 0)
      AT_CUDA_CHECK(cudaMemcpy(copy.data(), data, bytes, cudaMemcpyDeviceToHost));
    return copy;
  }
};

struct TensorImpl : std::enable_shared_from_this<TensorImpl> {
  ScalarType type;
  IntArrayRef shape = {0}, steps = {1};
  int64_t offset = 0;
  std::shared_ptr<Storage> storage = std::make_shared<Storage>();
  /// Stands for all of a named tensor's names.
  std::string names;
  /// Set while THC holds the tensor by a plain pointer.
  std::shared_ptr<TensorImpl> owner;

  ScalarType dtype() const { return type; }
  int64_t dim() const { return static_cast<int64_t>(shape.size()); }
  IntArrayRef sizes() const { return shape; }
  int64_t size(int64_t d) const { return shape.at(d); }
  int64_t stride(int64_t d) const { return steps.at(d); }
  int get_device() const { return 0; }
  void *data() const { return storage->data + offset * type.size; }
  template <class T>
  T *data() const {
    return static_cast<T *>(data());
  }

  int64_t numel() const {
    int64_t count = 1;
    for (const int64_t size : shape)
      count *= size;
    return count;
  }

  bool is_contiguous() const {
    int64_t expected = 1;
    for (int64_t d = dim() - 1; d >= 0; expected *= shape[d--])
      if (shape[d] != 1 && steps[d] != expected)
        return numel() == 0;
    return true;
  }

  bool isExpanded() const {
    for (int64_t d = 0; d < dim(); ++d)
      if (shape[d] > 1 && steps[d] == 0)
        return true;
    return false;
  }

  void resize(const IntArrayRef &wanted) {
    if (wanted == shape)
      return;
    steps = shape = wanted;
    int64_t step = 1;
    for (int64_t d = dim() - 1; d >= 0; step *= std::max<int64_t>(shape[d--], 1))
      steps[d] = step;
    storage->grow((offset + numel()) * type.size);
  }

  void view(const TensorImpl &source) {
    shape = source.shape;
    steps = source.steps;
    offset = source.offset;
    storage = source.storage;
  }
};

struct TensorOptions {
  ScalarType type;
  TensorOptions dtype(ScalarType other) const { return {other}; }
};

class Tensor {
public:
  Tensor() = default;
  explicit Tensor(std::shared_ptr<TensorImpl> impl) : impl(std::move(impl)) {}

  TensorImpl *unsafeGetTensorImpl() const { return impl.get(); }
  TensorImpl *unsafeReleaseTensorImpl() { return (impl->owner = impl).get(); }

  bool defined() const { return impl != nullptr; }
  bool is_same(const Tensor &other) const { return impl == other.impl; }
  bool is_cuda() const { return true; }
  bool is_sparse() const { return false; }
  bool has_names() const { return !impl->names.empty(); }
  bool is_contiguous() const { return impl->is_contiguous(); }
  int64_t get_device() const { return 0; }
  int64_t dim() const { return impl->dim(); }
  int64_t numel() const { return impl->numel(); }
  int64_t size(int64_t d) const { return impl->size(d); }
  IntArrayRef sizes() const { return impl->shape; }
  ScalarType scalar_type() const { return impl->type; }
  TensorOptions options() const { return {impl->type}; }

  void resize_(const IntArrayRef &sizes) { impl->resize(sizes); }
  void set_(const Tensor &source) { impl->view(*source.impl); }

  /// What `min()` gives. It takes only contiguous bytes, as THC's equal has them.
  struct Least {
    uint8_t value;
    template <class T>
    T item() const {
      return value;
    }
  };

  Least min() const {
    AT_ASSERT(scalar_type() == kByte && is_contiguous());
    const std::vector<char> bytes = impl->storage->read();
    uint8_t least = UINT8_MAX;
    for (int64_t i = 0; i < numel(); ++i)
      least = std::min<uint8_t>(least, bytes[impl->offset + i]);
    return {least};
  }

private:
  std::shared_ptr<TensorImpl> impl;
};

} // namespace at
