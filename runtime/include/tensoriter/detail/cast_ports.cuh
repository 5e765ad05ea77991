// Ports whose dtype is known only at run time. They cast in registers, so nothing is staged.
#pragma once

#include "../tensor_iterator.h"
#include "launch.cuh"

namespace tensoriter::detail {

/// A cast port switches on the dtype once a batch. A half plus a number took 112 us on an H200 with
/// 2 packs of 4, 131 with 4 of 2, and 120 with 4 of 4.
inline constexpr int kCastVector = 4;
inline constexpr int kCastUnroll = 2;

/// Reads any dtype as Stored, and hands that on as Value. A CPU scalar goes straight to Value.
template <int Index, class Stored, class Value = Stored>
class CastIn {
public:
  using value_type = Value;
  static constexpr int kIndex = Index;
  static constexpr bool kReads = true;
  static constexpr bool kWrites = false;
  template <int V, int U>
  using Batch = Registers<Value, V, U>;

  explicit CastIn(const TensorIterator &iter)
      : constant_(iter.is_cpu_scalar(Index) ? iter.scalar(Index).template to<Value>() : Value{}),
        size_(iter.iteration().element_size[Index]), dtype_(iter.dtype(Index)) {}

  TENSORITER_DEVICE int element_size() const { return size_; }

  template <int V, int U>
  TENSORITER_DEVICE void read(Batch<V, U> &batch, char *const (&addresses)[U], int count) const {
    if (size_ == 0) {
      TENSORITER_UNROLL
      for (int i = 0; i < U * V; ++i)
        *batch.at(i / V, i % V) = constant_;
      return;
    }
    switch (dtype_) {
#define TENSORITER_CASE(Name, Type, text)                                                          \
  case DType::Name:                                                                                \
    return read_as<Type>(batch, addresses, count);
      TENSORITER_FOR_EACH_DTYPE(TENSORITER_CASE)
#undef TENSORITER_CASE
    }
  }

  template <int V, int U>
  TENSORITER_DEVICE void write(const Batch<V, U> & /*batch*/, char *const (& /*addresses*/)[U],
                               int /*count*/) const {}

private:
  template <class T, int V, int U>
  static TENSORITER_DEVICE void read_as(Batch<V, U> &batch, char *const (&addresses)[U],
                                        int count) {
    Registers<T, V, U> raw;
    Port<Index, T, Access::In>().read(raw, addresses, count);
    TENSORITER_UNROLL
    for (int i = 0; i < U * V; ++i)
      *batch.at(i / V, i % V) = convert<Value>(convert<Stored>(*raw.at(i / V, i % V)));
  }

  Value constant_;
  int size_;
  DType dtype_;
};

/// Writes a Value to operand 0, whatever its dtype.
template <class Value>
class CastOut {
public:
  using value_type = Value;
  static constexpr int kIndex = 0;
  static constexpr bool kReads = false;
  static constexpr bool kWrites = true;
  template <int V, int U>
  using Batch = Registers<Value, V, U>;

  explicit CastOut(const TensorIterator &iter)
      : size_(iter.iteration().element_size[0]), dtype_(iter.dtype(0)) {}

  TENSORITER_DEVICE int element_size() const { return size_; }

  template <int V, int U>
  TENSORITER_DEVICE void read(Batch<V, U> & /*batch*/, char *const (& /*addresses*/)[U],
                              int /*count*/) const {}

  template <int V, int U>
  TENSORITER_DEVICE void write(const Batch<V, U> &batch, char *const (&addresses)[U],
                               int count) const {
    switch (dtype_) {
#define TENSORITER_CASE(Name, Type, text)                                                          \
  case DType::Name:                                                                                \
    return write_as<Type>(batch, addresses, count);
      TENSORITER_FOR_EACH_DTYPE(TENSORITER_CASE)
#undef TENSORITER_CASE
    }
  }

private:
  template <class T, int V, int U>
  static TENSORITER_DEVICE void write_as(const Batch<V, U> &batch, char *const (&addresses)[U],
                                         int count) {
    Registers<T, V, U> raw;
    TENSORITER_UNROLL
    for (int i = 0; i < U * V; ++i)
      *raw.at(i / V, i % V) = convert<T>(batch.packs[i / V].values[i % V]);
    Port<0, T, Access::Out>().write(raw, addresses, count);
  }

  int size_;
  DType dtype_;
};

/// As dispatch(), for ports that cast. Each of their kernels holds a dozen casts for each operand,
/// so there are only two.
template <class Launch, class... Ports>
void dispatch_casting(Iteration iteration, const Launch &launcher, const Ports &...ports) {
  constexpr bool kIsWide = ((sizeof(typename Ports::value_type) == kVectorBytes) || ...);
  using Contiguous = Flat<sizeof...(Ports), kCastVector, kIsWide ? 1 : kCastUnroll>;
  iteration.simplify(0);
  iteration.split(kMaxLaunchElements, [&](const Iteration &piece) {
    if (Contiguous::suits(piece))
      launcher(Contiguous(piece), ports...);
    else
      launcher(Strided<sizeof...(Ports)>(piece), ports...);
  });
}

} // namespace tensoriter::detail
