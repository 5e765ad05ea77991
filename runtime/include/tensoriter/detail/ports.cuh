// A port is how a kernel reaches one operand: its position, its type, and what is done to it.
#pragma once

#include "platform.cuh"
#include "tuning.h"

#include <cassert>
#include <cstdint>
#include <initializer_list>

namespace tensoriter::detail {

// Eight bytes are two words, and not a uint64_t: when four halves that came from bools were packed
// into one, ptxas 13.0 dropped their conversion.
template <int Bytes>
struct BitsOf {
  struct alignas(Bytes) type {
    uint32_t words[Bytes / 4];
  };
};
template <>
struct BitsOf<1> {
  using type = uint8_t;
};
template <>
struct BitsOf<2> {
  using type = uint16_t;
};
template <>
struct BitsOf<4> {
  using type = uint32_t;
};

/// That many bytes with no meaning, which the compiler moves in one access.
template <int Bytes>
using Bits = typename BitsOf<Bytes>::type;

template <class To, class From>
TENSORITER_DEVICE To from_bits(const From &from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void *>(&to), static_cast<const void *>(&from), sizeof(To));
  return to;
}

/// V neighbouring elements, in registers.
template <class T, int V>
struct Pack {
  T values[V];
};

/// `address` is a multiple of sizeof(Value).
template <class Value>
TENSORITER_DEVICE Value load(const char *address) {
#ifdef TENSORITER_ON_HOST
  assert(reinterpret_cast<uintptr_t>(address) % sizeof(Value) == 0);
  Bits<sizeof(Value)> bits;
  memcpy(&bits, address, sizeof(Value));
#else
  const auto bits = *reinterpret_cast<const Bits<sizeof(Value)> *>(address);
#endif
  return from_bits<Value>(bits);
}

template <class Value>
TENSORITER_DEVICE void store(char *address, const Value &value) {
  const auto bits = from_bits<Bits<sizeof(Value)>>(value);
#ifdef TENSORITER_ON_HOST
  assert(reinterpret_cast<uintptr_t>(address) % sizeof(Value) == 0);
  memcpy(address, &bits, sizeof(Value));
#else
  *reinterpret_cast<Bits<sizeof(Value)> *>(address) = bits;
#endif
}

inline constexpr int kPoison = 0xA5;

/// What an `out` holds before the functor runs. On the host it is poison, so a wrong mark shows.
template <class Value>
TENSORITER_DEVICE Value unwritten() {
  Value value{};
#ifdef TENSORITER_ON_HOST
  memset(static_cast<void *>(&value), kPoison, sizeof(Value));
#endif
  return value;
}

/// A thread's batch of one operand: U packs, of which the first `count` are real.
template <class T, int V, int U>
struct Registers {
  Pack<T, V> packs[U];
  TENSORITER_DEVICE T *at(int u, int v) { return &packs[u].values[v]; }
};

enum class Access { In, Out, InOut };

/// Stages its operand in registers.
template <int Index, class T, Access A>
struct Port {
  static_assert(sizeof(T) == alignof(T) && sizeof(T) <= kVectorBytes,
                "an element must be a naturally aligned type of at most 16 bytes");
  using value_type = T;
  static constexpr int kIndex = Index;
  static constexpr bool kReads = A != Access::Out;
  static constexpr bool kWrites = A != Access::In;
  static constexpr bool kCasts = false;

  template <int V, int U>
  using Batch = Registers<T, V, U>;

  TENSORITER_DEVICE int element_size() const { return sizeof(T); }

  template <int V, int U>
  TENSORITER_DEVICE void read(Batch<V, U> &batch, char *const (&addresses)[U], int count) const {
    TENSORITER_UNROLL
    for (int u = 0; u < U; ++u) {
      auto bits = unwritten<Bits<sizeof(T) * V>>();
      if (kReads && u < count)
        bits = load<decltype(bits)>(addresses[u]);
      batch.packs[u] = from_bits<Pack<T, V>>(bits);
    }
  }

  template <int V, int U>
  TENSORITER_DEVICE void write(const Batch<V, U> &batch, char *const (&addresses)[U],
                               int count) const {
    TENSORITER_UNROLL
    for (int u = 0; u < U; ++u)
      if (kWrites && u < count)
        store(addresses[u], batch.packs[u]);
  }
};

/// Hands the functor addresses in the tensor itself. Only the strided kernel takes it.
template <int Index, class T>
struct AddressPort {
  using value_type = T;
  static constexpr int kIndex = Index;

  template <int V, int U>
  struct Batch {
    T *pointers[U];
    TENSORITER_DEVICE T *at(int u, int /*v*/) { return pointers[u]; }
  };

  template <int U>
  TENSORITER_DEVICE void read(Batch<1, U> &batch, char *const (&addresses)[U],
                              int /*count*/) const {
    TENSORITER_UNROLL
    for (int u = 0; u < U; ++u)
      batch.pointers[u] = reinterpret_cast<T *>(addresses[u]);
  }

  template <int U>
  TENSORITER_DEVICE void write(const Batch<1, U> & /*batch*/, char *const (& /*addresses*/)[U],
                               int /*count*/) const {}
};

/// What the kernels need to know about a set of ports.
template <class... Ports>
struct Shape {
private:
  static constexpr int widest() {
    int bytes = 1;
    for (const int size : {int{sizeof(typename Ports::value_type)}...})
      bytes = size > bytes ? size : bytes;
    return bytes;
  }

  static constexpr int lead() {
    for (const int index : {(Ports::kWrites ? Ports::kIndex : -1)...})
      if (index >= 0)
        return index;
    return 0;
  }

  static constexpr int packs_for(int bytes, int bytes_per_element) {
    const int per_pack = bytes_per_element * (kVectorBytes / widest());
    const int wanted = per_pack == 0 ? 1 : (bytes + per_pack - 1) / per_pack;
    return wanted < kMaxUnroll ? wanted : kMaxUnroll;
  }

  static constexpr int kLoaded =
      (0 + ... + (Ports::kReads ? sizeof(typename Ports::value_type) : 0));
  static constexpr int kStored =
      (0 + ... + (Ports::kWrites ? sizeof(typename Ports::value_type) : 0));

  static constexpr bool kIsWide = widest() == kVectorBytes;

public:
  /// The operand whose memory order the kernels follow: the first written one.
  static constexpr int kLead = lead();
  static constexpr bool kCasts = (Ports::kCasts || ...);
  // A bit for each operand.
  static constexpr unsigned kReads = (0U | ... | (unsigned{Ports::kReads} << Ports::kIndex));
  static constexpr unsigned kWrites = (0U | ... | (unsigned{Ports::kWrites} << Ports::kIndex));

  /// The flat kernel's elements a pack, and packs a thread.
  static constexpr int kVector = kCasts ? kCastVector : kVectorBytes / widest();
  static constexpr int kFlatUnroll =
      kCasts         ? (kIsWide ? 1 : kCastUnroll)
      : kStored == 0 ? packs_for(kSearchBytes, kLoaded)
                     : packs_for(kFlatBytes, kLoaded < kStored ? kLoaded : kStored);

  /// The tile kernel's elements a batch. Wide ones have more time each, and fill more registers.
  static constexpr int kWalkUnroll = widest() <= 4 ? kTileUnroll : kVectorBytes * 2 / widest();
};

/// A functor may change its own members, so each element gets a fresh copy.
template <class Op, class... T>
TENSORITER_DEVICE void call(const Op &op, T *...elements) {
  Op fresh(op);
  fresh(elements...);
}

/// A thread's place in a launch. Kernel bodies take it as an argument, so the host can run them.
struct Thread {
  uint32_t block;
  uint32_t index;
  char *shared;
};

} // namespace tensoriter::detail
