// A strided array of fixed rank that a kernel takes by value and indexes as t[i][j].
// ATen's PackedTensorAccessor has no views, and its elements have no ldg() or data().
#pragma once

#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAException.h>

#include <limits>

namespace aten_compat {

template <typename T, int Dim, typename Index = int,
          template <typename> class PtrTraits = at::DefaultPtrTraits>
class DeviceTensor;

/// What indexing leaves: the last `Dim` dimensions. With none it stands in for a `T &`.
template <typename T, int Dim, typename Index>
class DeviceSlice {
public:
  C10_HOST_DEVICE DeviceSlice(T *data, const Index *sizes, const Index *strides)
      : data_(data), sizes_(sizes), strides_(strides) {}
  DeviceSlice(const DeviceSlice &) = default;

  C10_HOST_DEVICE DeviceSlice<T, Dim - 1, Index> operator[](Index index) const {
    static_assert(Dim > 0, "an element cannot be indexed");
    return {data_ + index * strides_[0], sizes_ + 1, strides_ + 1};
  }
  C10_HOST_DEVICE DeviceTensor<T, Dim, Index> view() const { return {data_, sizes_, strides_}; }

  C10_HOST_DEVICE T *data() const { return data_; }
  C10_HOST_DEVICE T *operator&() const { return data_; }
  template <typename U>
  C10_HOST_DEVICE U *dataAs() const {
    return reinterpret_cast<U *>(data_);
  }
  template <typename U>
  C10_HOST_DEVICE U &as() const {
    return *dataAs<U>();
  }
  /// Reads through the read-only cache.
  template <typename U>
  C10_HOST_DEVICE U ldgAs() const {
#ifdef __CUDA_ARCH__
    return __ldg(dataAs<const U>());
#else
    return as<U>();
#endif
  }
  C10_HOST_DEVICE T ldg() const { return ldgAs<T>(); }

  C10_HOST_DEVICE operator T &() const { return element(); }
  C10_HOST_DEVICE DeviceSlice &operator=(T value) {
    element() = value;
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it stores an element in itself.
  C10_HOST_DEVICE DeviceSlice &operator=(const DeviceSlice &other) {
    element() = other.element();
    return *this;
  }

private:
  C10_HOST_DEVICE T &element() const {
    static_assert(Dim == 0, "index every dimension to reach an element");
    return *data_;
  }

  T *data_;
  const Index *sizes_, *strides_;
};

template <typename T, int Dim, typename Index, template <typename> class PtrTraits>
class DeviceTensor {
  template <int Rank>
  using Ranked = DeviceTensor<T, Rank, Index, PtrTraits>;

public:
  static constexpr int NumDim = Dim;
  using DataType = T;
  using IndexType = Index;
  using DataPtrType = typename PtrTraits<T>::PtrType;

  DeviceTensor() = default;
  C10_HOST_DEVICE DeviceTensor(T *data, const Index *sizes, const Index *strides) : data_(data) {
    for (int d = 0; d < Dim; ++d) {
      sizes_[d] = sizes[d];
      strides_[d] = strides[d];
    }
  }
  /// A contiguous one.
  C10_HOST_DEVICE DeviceTensor(T *data, const Index *sizes) : DeviceTensor(data, sizes, sizes) {
    strides_[Dim - 1] = 1;
    for (int d = Dim - 1; d > 0; --d)
      strides_[d - 1] = strides_[d] * sizes_[d];
  }

  C10_HOST_DEVICE DeviceSlice<T, Dim - 1, Index> operator[](Index index) const {
    return DeviceSlice<T, Dim, Index>(data_, sizes_, strides_)[index];
  }
  C10_HOST_DEVICE T *data() const { return data_; }
  template <typename U>
  C10_HOST_DEVICE U *dataAs() const {
    return reinterpret_cast<U *>(data_);
  }
  C10_HOST_DEVICE int getSize(int d) const { return static_cast<int>(sizes_[d]); }
  C10_HOST_DEVICE int getStride(int d) const { return static_cast<int>(strides_[d]); }
  C10_HOST_DEVICE const Index *sizes() const { return sizes_; }
  C10_HOST_DEVICE const Index *strides() const { return strides_; }

  C10_HOST_DEVICE ptrdiff_t numElements() const { return count(0, Dim); }
  C10_HOST_DEVICE bool isContiguousDim(int d) const {
    return d + 1 == Dim || strides_[d] == strides_[d + 1] * sizes_[d + 1];
  }
  C10_HOST_DEVICE bool isContiguous() const {
    for (int d = 0; d < Dim; ++d)
      if (sizes_[d] != 1 && strides_[d] != count(d + 1, Dim))
        return false;
    return true;
  }

  template <typename U>
  C10_HOST_DEVICE DeviceTensor<U, Dim, Index, PtrTraits> cast() const {
    static_assert(sizeof(U) == sizeof(T), "the strides count elements of one size");
    return {dataAs<U>(), sizes_, strides_};
  }
  C10_HOST_DEVICE DeviceTensor transpose(int a, int b) const {
    return remapped<Dim>([=](int d) { return d == a ? b : d == b ? a : d; });
  }
  /// The last `Rank` dimensions.
  template <int Rank>
  C10_HOST_DEVICE Ranked<Rank> view(T *at) const {
    return {at, sizes_ + (Dim - Rank), strides_ + (Dim - Rank)};
  }
  template <int Rank>
  C10_HOST_DEVICE Ranked<Rank> view() const {
    return view<Rank>(data_);
  }

  /// These add dimensions of size 1, before the first or after the last.
  template <int Rank>
  C10_HOST_DEVICE Ranked<Rank> upcastOuter() const {
    return remapped<Rank>([](int d) { return d - (Rank - Dim); });
  }
  template <int Rank>
  C10_HOST_DEVICE Ranked<Rank> upcastInner() const {
    return remapped<Rank>([](int d) { return d; });
  }
  /// These merge the first or the last dimensions, which must be contiguous.
  template <int Rank>
  C10_HOST_DEVICE Ranked<Rank> downcastOuter() const {
    return merged<Rank>(0);
  }
  template <int Rank>
  C10_HOST_DEVICE Ranked<Rank> downcastInner() const {
    return merged<Rank>(Rank - 1);
  }

  void zero(cudaStream_t stream = nullptr) const {
    TORCH_CHECK(isContiguous(), "only a contiguous device tensor can be zeroed");
    C10_CUDA_CHECK(cudaMemsetAsync(data_, 0, numElements() * sizeof(T), stream));
  }

private:
  C10_HOST_DEVICE ptrdiff_t count(int from, int to) const {
    ptrdiff_t product = 1;
    for (int d = from; d < to; ++d)
      product *= sizes_[d];
    return product;
  }

  /// Dimension `d` of the result is this one's `source(d)`, and has size 1 if there is none.
  template <int Rank, typename Source>
  C10_HOST_DEVICE Ranked<Rank> remapped(Source source) const {
    Index sizes[Rank], strides[Rank];
    for (int d = 0; d < Rank; ++d) {
      const int from = source(d);
      sizes[d] = from < 0 || from >= Dim ? 1 : sizes_[from];
      strides[d] = from < 0 ? sizes_[0] * strides_[0] : from >= Dim ? 1 : strides_[from];
    }
    return {data_, sizes, strides};
  }

  template <int Rank>
  C10_HOST_DEVICE Ranked<Rank> merged(int into) const {
    const int last = into + Dim - Rank;
    for (int d = into; d < last; ++d)
      assert(isContiguousDim(d));
    Ranked<Rank> result = remapped<Rank>([=](int d) { return d < into ? d : d + Dim - Rank; });
    result.sizes_[into] = static_cast<Index>(count(into, last + 1));
    return result;
  }

  template <typename, int, typename, template <typename> class>
  friend class DeviceTensor;

  DataPtrType data_ = nullptr;
  Index sizes_[Dim] = {}, strides_[Dim] = {};
};

template <typename T, int Dim, typename Index = int,
          template <typename> class PtrTraits = at::DefaultPtrTraits>
DeviceTensor<T, Dim, Index, PtrTraits> to_device_tensor(const at::Tensor &tensor) {
  TORCH_CHECK(tensor.dim() == Dim, "expected ", Dim, " dimensions, but got ", tensor.sizes());
  Index sizes[Dim], strides[Dim];
  int64_t last = 0;
  for (int d = 0; d < Dim; ++d) {
    sizes[d] = static_cast<Index>(tensor.size(d));
    strides[d] = static_cast<Index>(tensor.stride(d));
    last += (tensor.size(d) - 1) * tensor.stride(d);
  }
  TORCH_CHECK(last < 0 || static_cast<uint64_t>(last) <= std::numeric_limits<Index>::max(),
              "a tensor of sizes ", tensor.sizes(), " is too large for this kernel's indices");
  return {tensor.data_ptr<T>(), sizes, strides};
}

} // namespace aten_compat
