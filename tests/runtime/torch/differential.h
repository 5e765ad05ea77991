// Runs a call through PyTorch and through the runtime. Both must refuse, or both must leave the
// same bytes in the output's whole storage. docs/runtime.md lists the exceptions.
#pragma once

#include "random_tensors.h"

#include <map>

namespace tensoriter::testing {

/// A complex tensor as pairs of reals.
inline at::Tensor parts(const at::Tensor &tensor) {
  return tensor.is_complex() ? at::view_as_real(tensor) : tensor;
}

/// How far a result may be from PyTorch's. Each includes the one before it.
enum class Leeway : uint8_t { None, BitsOfNaNs, FusedRounding };

/// All calls use the default stream, as PyTorch does.
class DifferentialTest : public DeviceTest {
protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped())
      sampler_ = std::make_unique<Sampler>(random);
  }

  void TearDown() override {
    for (const auto &[what, count] : counts_)
      std::cout << "[ counted  ] " << what << ": " << count << "\n";
    DeviceTest::TearDown();
  }

  /// Runs `one_case` until that many cases have given a result, as opposed to a refusal.
  template <class Case>
  void run(int results, const Case &one_case) {
    for (int round = 0; counts_["results"] < results && counts_["failures"] < 20; ++round) {
      ASSERT_LT(round, 3 * results) << "too many cases are refused";
      one_case();
    }
  }

  /// `theirs` and `ours` each write to their own copy of `out`.
  template <class Theirs, class Ours>
  void compare(const std::string &what, Leeway leeway, const Sample &out, const Theirs &theirs,
               const Ours &ours) {
    const Sample expected = out.clone();
    std::string their_refusal;
    try {
      theirs(expected.tensor());
    } catch (const c10::Error &error) {
      their_refusal = error.what_without_backtrace();
    }
    std::string our_refusal;
    try {
      ours(out.view());
    } catch (const ArgumentError &error) {
      our_refusal = error.what();
    }
    if (their_refusal.empty() != our_refusal.empty())
      return fail(c10::str(what, " to ", out, ": one side refused: ", their_refusal, our_refusal));
    if (!our_refusal.empty())
      return count("refused by both");
    count("results");
    const std::string difference = judge(out.storage, expected.storage, leeway);
    if (!difference.empty())
      fail(c10::str(what, " to ", out, ": ", difference));
  }

  void fail(const std::string &message) {
    count("failures");
    ADD_FAILURE() << message;
  }

  void count(const std::string &what) { ++counts_[what]; }
  bool one_in(int64_t odds) { return pick(random, 1, odds) == 1; }
  Sampler &sampler() { return *sampler_; }

  Random random{2019};

private:
  /// Empty if the storages agree.
  std::string judge(const at::Tensor &ours, const at::Tensor &theirs, Leeway leeway) {
    if (at::equal(ours.view(at::kByte), theirs.view(at::kByte)))
      return {};
    const at::Tensor x = parts(ours).view({ours.numel(), -1});
    const at::Tensor y = parts(theirs).view({ours.numel(), -1});
    at::Tensor differs =
        (((x != y) | (x.signbit() != y.signbit())) & ~(x.isnan() & y.isnan())).any(1);
    if (!differs.any().item<bool>()) {
      count("results that differ in the bits of a NaN");
      return leeway == Leeway::None ? "the bits of a NaN differ" : "";
    }
    if (leeway == Leeway::FusedRounding) {
      count("results that differ in the rounding of a complex product");
      const at::Tensor close = (ours - theirs).abs() <= theirs.abs() * std::ldexp(1, -22);
      differs &= ~(close | (~ours.isfinite() & ~theirs.isfinite()));
      if (!differs.any().item<bool>())
        return {};
    }
    const auto first = differs.nonzero()[0][0].item<int64_t>();
    return c10::str("element ", first, " is ", ours[first].item(), ", not ", theirs[first].item());
  }

  std::unique_ptr<Sampler> sampler_;
  std::map<std::string, int> counts_;
};

} // namespace tensoriter::testing
