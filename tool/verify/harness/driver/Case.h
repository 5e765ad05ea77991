// One call's arguments, as plain data from which each side builds its own copy.
#pragma once

#include "Table.h"

#include <array>
#include <cstdint>

namespace harness {

/// thc-migrate leaves out functions with more.
constexpr int MaxParameters = 32;
/// One more than THC's apply takes.
constexpr int MaxDims = MAX_CUTORCH_DIMS + 1;
constexpr int Unshared = -1;

using Sizes = std::vector<long>;

enum class Layout { Contiguous, Transposed, Sliced, Misaligned, Expanded };

enum class Values {
  Ordinary,
  /// Safe to divide by and to take the logarithm of.
  Positive,
  /// Ordinary, mixed with NaN, infinities, signed zeros and the ends of the type's range.
  Extreme,
  /// The same in every tensor.
  Equal,
  /// The same, except for each tensor's last element.
  AlmostEqual,
  EqualExtreme,
};

struct Argument {
  double number = 0;
  int dims = 0;
  std::array<int, MaxDims> size{};
  Layout layout = Layout::Contiguous;
  /// An earlier argument whose memory this one is, as the very same tensor or as a second view.
  int shares = Unshared;
  bool asView = false;
  /// For an operator's tensors. See TensorState.
  const DType *dtype = nullptr;
  bool isZeroDim = false, isNamed = false;

  Sizes sizes() const { return {size.begin(), size.begin() + dims}; }
  void setSizes(const Sizes &sizes);
  Geometry geometry() const;
};

struct Case {
  int entry = 0;
  /// What this case is for, such as "transposed".
  const char *layout = "contiguous";
  Values values = Values::Ordinary;
  uint64_t seed = 0;
  bool onDefaultStream = false;
  /// What an operator is called in. The processes are forks, so the pointer holds in both.
  const DType *dtype = nullptr;
  std::array<Argument, MaxParameters> arguments{};

  const char *dtypeName() const { return dtype ? dtype->name : entries()[entry].dtype; }
  /// The bytes of a tensor argument's storage.
  std::vector<char> contents(int argument) const;
  /// The call as a reader would write it.
  std::string describe() const;
};

/// SplitMix64, which gives the same numbers with every standard library.
class Random {
public:
  explicit Random(uint64_t seed) : state(seed) {}
  uint64_t next();
  int below(size_t bound) { return static_cast<int>(next() % bound); }
  template <typename List>
  auto among(const List &list) {
    return list[below(list.size())];
  }

private:
  uint64_t state;
};

/// Scalar arguments come from here, and some elements too, so that comparisons meet their ties.
constexpr std::array<double, 8> RoundNumbers = {0.5, 2, -1.5, 1, 0, -0.25, 3, 0.1};

/// A host traps on a division by 0, and on one by -1. Gives another number for those.
long double asDivisor(long double integer);

long countOf(const Sizes &sizes);
/// Where the element with this row-major index is in the storage.
long offsetOf(const Geometry &geometry, long index);
/// As "[2, 3]".
std::string print(const Sizes &sizes);

} // namespace harness
