// Ports whose dtype is known only at run time. They cast in registers.
#pragma once

#include "../tensor_iterator.h"
#include "ports.cuh"

namespace tensoriter::detail {

/// Reads any dtype as Stored, and hands that on as Value. A CPU scalar goes straight to Value.
template <int Index, class Stored, class Value = Stored>
class CastIn {
public:
  using value_type = Value;
  static constexpr int kIndex = Index;
  static constexpr bool kReads = true;
  static constexpr bool kWrites = false;
  static constexpr bool kCasts = true;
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
  static constexpr bool kCasts = true;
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

} // namespace tensoriter::detail
