// Random CUDA tensors for the differential test.
#pragma once

#include "../support.h"
#include "tensoriter/aten_view.h"

#include <ATen/ATen.h>
#include <limits>

namespace tensoriter::testing {

inline constexpr at::ScalarType kTypes[] = {
    at::kBool, at::kByte,     at::kChar,  at::kShort,  at::kInt,          at::kLong,
    at::kHalf, at::kBFloat16, at::kFloat, at::kDouble, at::kComplexFloat, at::kComplexDouble};

/// Mostly ordinary, with small whole numbers so that ties occur, and every kind of extreme.
inline double random_real(Random &random) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr double kSpecial[] = {0.0,   -0.0,  kInfinity, -kInfinity, NAN,    65504, 65520, 6e-8,
                                 1e-40, -3.14, 255.5,     -129,       3.4e38, 1e300, 3e9,   -1e19};
  const int64_t kind = pick(random, 0, 9);
  if (kind == 0)
    return pick(random, kSpecial);
  if (kind < 4)
    return static_cast<double>(pick(random, -3, 3));
  return std::ldexp(static_cast<double>(static_cast<int64_t>(random())),
                    static_cast<int>(pick(random, -70, -54)));
}

template <class T>
T random_element(Random &random) {
  if constexpr (is_complex<T>) {
    return convert<T>(Complex<double>{random_real(random), random_real(random)});
  } else if constexpr (std::is_same_v<T, bool>) {
    return random() % 2 == 0;
  } else if constexpr (std::is_integral_v<T>) {
    const T choices[] = {std::numeric_limits<T>::min(), std::numeric_limits<T>::max(),
                         static_cast<T>(random()),      static_cast<T>(random()),
                         static_cast<T>(random() % 4),  static_cast<T>(pick(random, -100, 100))};
    return pick(random, choices);
  } else {
    return convert<T>(random_real(random));
  }
}

/// A view and the whole storage under it.
struct Sample {
  at::Tensor storage;
  Placement placement;

  at::Tensor tensor() const {
    return storage.as_strided(placement.sizes, placement.strides, placement.offset);
  }
  TensorView view() const { return view_of(tensor()); }
  Sample clone() const { return {storage.clone(), placement}; }

  friend std::ostream &operator<<(std::ostream &out, const Sample &sample) {
    return out << sample.storage.scalar_type() << sample.placement << " on "
               << sample.storage.device();
  }
};

/// Cuts samples from one pool of random values for each dtype.
class Sampler {
public:
  explicit Sampler(Random &random) : random_(random) {
    for (const at::ScalarType type : kTypes) {
      const at::Tensor pool = at::empty({kPoolSize}, type);
      visit_dtype(dtype_from(type), [&](auto tag) {
        using T = typename decltype(tag)::type;
        std::generate_n(static_cast<T *>(pool.data_ptr()), kPoolSize,
                        [&] { return random_element<T>(random); });
      });
      pools_.push_back(pool.cuda());
    }
  }

  /// PyTorch has no negative strides.
  Sample draw(at::ScalarType type, const Sizes &sizes, bool may_repeat) {
    return cut(type, random_placement(random_, sizes, {may_repeat, false}));
  }

  /// A large sample repeats the pool.
  Sample cut(at::ScalarType type, const Placement &placement) {
    const at::Tensor &pool = pools_[static_cast<int>(dtype_from(type))];
    const int64_t start = pick(random_, 0, kPoolSize - 1);
    const at::Tensor enough = pool.repeat((start + placement.storage) / kPoolSize + 1);
    return {enough.narrow(0, start, placement.storage).clone(), placement};
  }

private:
  static constexpr int64_t kPoolSize = (1 << 17) - 1; // a prime, so no stride shares its period
  Random &random_;
  std::vector<at::Tensor> pools_;
};

} // namespace tensoriter::testing
