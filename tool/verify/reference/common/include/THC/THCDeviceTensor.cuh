// A strided array of fixed rank that a kernel takes by value and indexes as t[i][j].
#pragma once

#include <assert.h>
#include <cuda_runtime.h>
#include <stddef.h>

#define thc_static_assert(condition) static_assert(condition, #condition)

template <typename T>
struct DefaultPtrTraits {
  using PtrType = T *;
};
template <typename T>
struct RestrictPtrTraits {
  using PtrType = T *__restrict__;
};

template <typename T, int Dim, typename IndexT = int,
          template <typename> class PtrTraits = DefaultPtrTraits>
class THCDeviceTensor;

namespace thc_reference {

/// Where a part of a device tensor starts.
template <typename T>
struct Place {
  __host__ __device__ Place(T *first) : first(first) {}

  __host__ __device__ T *operator&() const { return first; }
  __host__ __device__ T *data() const { return first; }
  template <typename U>
  __host__ __device__ U *dataAs() const {
    return reinterpret_cast<U *>(first);
  }
  template <typename U>
  __host__ __device__ U &as() const {
    return *dataAs<U>();
  }
  __host__ __device__ T ldg() const { return *first; }
  template <typename U>
  __host__ __device__ U ldgAs() const {
    return as<U>();
  }

private:
  T *first;
};

/// What indexing leaves of a device tensor: its last `Rank` dimensions.
template <typename T, int Rank, typename IndexT, template <typename> class PtrTraits>
struct Slice : Place<T> {
  const IndexT *sizes;
  const IndexT *strides;

  __host__ __device__ Slice<T, Rank - 1, IndexT, PtrTraits> operator[](IndexT index) const {
    return {this->data() + index * strides[0], sizes + 1, strides + 1};
  }
  __host__ __device__ THCDeviceTensor<T, Rank, IndexT, PtrTraits> view() const {
    return {this->data(), sizes, strides};
  }
};

/// One element, which stands in for a reference to it.
template <typename T, typename IndexT, template <typename> class PtrTraits>
struct Slice<T, 0, IndexT, PtrTraits> : Place<T> {
  __host__ __device__ Slice(T *element, const IndexT *, const IndexT *) : Place<T>(element) {}
  Slice(const Slice &) = default;

  __host__ __device__ Slice &operator=(T value) {
    *this->data() = value;
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): storing an element in itself is harmless.
  __host__ __device__ Slice &operator=(const Slice &other) {
    *this->data() = other.ldg();
    return *this;
  }
  __host__ __device__ operator T &() { return *this->data(); }
  __host__ __device__ operator const T &() const { return *this->data(); }
};

} // namespace thc_reference

template <typename T, int Dim, typename IndexT, template <typename> class PtrTraits>
class THCDeviceTensor {
  template <int Rank>
  using WithRank = THCDeviceTensor<T, Rank, IndexT, PtrTraits>;

public:
  enum { NumDim = Dim };
  using DataType = T;
  using IndexType = IndexT;
  using DataPtrType = typename PtrTraits<T>::PtrType;
  using TensorType = THCDeviceTensor;

  __host__ __device__ THCDeviceTensor() : data_(nullptr), size_(), stride_() {}
  __host__ __device__ THCDeviceTensor(T *data, const IndexT *sizes, const IndexT *strides = nullptr)
      : data_(data) {
    IndexT dense = 1;
    for (int d = Dim - 1; d >= 0; dense *= sizes[d--]) {
      size_[d] = sizes[d];
      stride_[d] = strides ? strides[d] : dense;
    }
  }

  __host__ __device__ T *data() const { return data_; }
  template <typename U>
  __host__ __device__ U *dataAs() const {
    return reinterpret_cast<U *>(data_);
  }
  template <typename U>
  __host__ __device__ THCDeviceTensor<U, Dim, IndexT, PtrTraits> cast() const {
    static_assert(sizeof(U) == sizeof(T), "cast keeps the size of an element");
    return {dataAs<U>(), size_, stride_};
  }
  __host__ __device__ int getSize(int d) const { return static_cast<int>(size_[d]); }
  __host__ __device__ int getStride(int d) const { return static_cast<int>(stride_[d]); }
  __host__ __device__ const IndexT *sizes() const { return size_; }
  __host__ __device__ const IndexT *strides() const { return stride_; }

  __host__ __device__ thc_reference::Slice<T, Dim - 1, IndexT, PtrTraits>
  operator[](IndexT index) const {
    return {data_ + index * stride_[0], size_ + 1, stride_ + 1};
  }

  __host__ __device__ ptrdiff_t numElements() const {
    ptrdiff_t count = 1;
    for (IndexT size : size_)
      count *= size;
    return count;
  }
  __host__ __device__ bool isContiguousDim(int d) const {
    return d == Dim - 1 || stride_[d] == stride_[d + 1] * size_[d + 1];
  }
  __host__ __device__ bool isContiguous() const {
    IndexT dense = 1;
    for (int d = Dim - 1; d >= 0; dense *= size_[d--])
      if (size_[d] != 1 && stride_[d] != dense)
        return false;
    return true;
  }
  template <int Rank>
  __host__ __device__ bool isSameSizeAndStride(const WithRank<Rank> &other) const {
    bool same = Rank == Dim;
    for (int d = 0; same && d < Dim; ++d)
      same = size_[d] == other.sizes()[d] && stride_[d] == other.strides()[d];
    return same;
  }

  __host__ __device__ THCDeviceTensor transpose(int a, int b) const {
    THCDeviceTensor result = *this;
    result.size_[a] = size_[b];
    result.size_[b] = size_[a];
    result.stride_[a] = stride_[b];
    result.stride_[b] = stride_[a];
    return result;
  }
  template <int Rank>
  __host__ __device__ WithRank<Rank> view(T *at) const {
    return {at, size_ + (Dim - Rank), stride_ + (Dim - Rank)};
  }
  template <int Rank>
  __host__ __device__ WithRank<Rank> view() const {
    return view<Rank>(data_);
  }

  /// Upcasts add dimensions of size 1 at one end; downcasts merge the dimensions at one end.
  template <int Rank>
  __host__ __device__ WithRank<Rank> upcastOuter() const {
    return padded<Rank>(Rank - Dim);
  }
  template <int Rank>
  __host__ __device__ WithRank<Rank> upcastInner() const {
    return padded<Rank>(0);
  }
  template <int Rank>
  __host__ __device__ WithRank<Rank> downcastOuter() const {
    return merged<Rank>(0);
  }
  template <int Rank>
  __host__ __device__ WithRank<Rank> downcastInner() const {
    return merged<Rank>(Rank - 1);
  }

  void zero(cudaStream_t stream = nullptr) {
    assert(isContiguous());
    cudaMemsetAsync(data_, 0, numElements() * sizeof(T), stream);
  }

private:
  template <int Rank>
  __host__ __device__ WithRank<Rank> padded(int before) const {
    IndexT sizes[Rank];
    IndexT strides[Rank];
    for (int d = 0; d < Rank; ++d) {
      const int from = d - before;
      sizes[d] = from >= 0 && from < Dim ? size_[from] : 1;
      strides[d] = from < 0 ? size_[0] * stride_[0] : from < Dim ? stride_[from] : 1;
    }
    return {data_, sizes, strides};
  }

  template <int Rank>
  __host__ __device__ WithRank<Rank> merged(int into) const {
    IndexT sizes[Rank];
    IndexT strides[Rank];
    for (int d = 0, to = 0; d < Dim; ++d) {
      const bool continues = d > into && d <= into + Dim - Rank;
      assert(!continues || isContiguousDim(d - 1));
      to += d > 0 && !continues;
      sizes[to] = continues ? sizes[to] * size_[d] : size_[d];
      strides[to] = stride_[d];
    }
    return {data_, sizes, strides};
  }

  T *data_;
  IndexT size_[Dim];
  IndexT stride_[Dim];
};
