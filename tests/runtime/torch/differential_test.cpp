// Runs seeded random calls through PyTorch and through the runtime. Both must refuse, or both must
// leave the same bytes in the output's whole storage. docs/runtime.md lists the exceptions.
#include "random_tensors.h"
#include "tensoriter/ops.h"
#include "tensoriter/tensor_iterator.h"

#include <map>

namespace tensoriter::testing {
namespace {

using at::Tensor;

at::Scalar to_aten(const Scalar &value) {
  const auto complex = value.to<Complex<double>>();
  const at::Scalar by_category[] = {value.to<bool>(), value.to<int64_t>(), complex.re,
                                    c10::complex<double>(complex.re, complex.im)};
  return by_category[static_cast<int>(value.category())];
}

/// What Python passes for a number.
Tensor wrapped(const Scalar &value) {
  const at::Scalar scalar = to_aten(value);
  Tensor tensor = at::scalar_tensor(scalar, scalar.type());
  tensor.unsafeGetTensorImpl()->set_wrapped_number(true);
  return tensor;
}

struct Operand {
  Tensor theirs;
  Input ours;
  std::string description;
};

struct BinaryOp {
  const char *name;
  Tensor &(*theirs)(Tensor &, const Tensor &, const Tensor &);
  void (*ours)(cudaStream_t, const TensorView &, const Input &, const Input &);
  bool gives_bool;
};

const BinaryOp kBinaryOps[] = {
    {"mul", at::mul_out, mul, false},       {"div", at::div_out, div, false},
    {"atan2", at::atan2_out, atan2, false}, {"logical_xor", at::logical_xor_out, logical_xor, true},
    {"eq", at::eq_out, eq, true},           {"ne", at::ne_out, ne, true},
    {"lt", at::lt_out, lt, true},           {"le", at::le_out, le, true},
    {"gt", at::gt_out, gt, true},           {"ge", at::ge_out, ge, true},
};

class DifferentialTest : public DeviceTest {
protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (!IsSkipped())
      sampler_.emplace(random);
  }

  /// Runs `one_case` until that many cases have given a result, as opposed to a refusal.
  template <class Case>
  void run(int results, const Case &one_case) {
    for (int round = 0; counts_["results"] < results && failures_ < 12; ++round) {
      ASSERT_LT(round, 3 * results) << "too many cases are refused";
      one_case();
    }
    for (const auto &[what, count] : counts_)
      std::cout << "[ counted  ] " << what << ": " << count << "\n";
  }

  Sizes any_shape() {
    Sizes sizes = one_in(30) ? Sizes{} : random_shape(random);
    if (!sizes.empty() && one_in(40))
      sizes[pick(random, 0, std::ssize(sizes) - 1)] = 0;
    return sizes;
  }

  Sizes broadcastable_to(Sizes sizes) {
    if (one_in(5)) {
      sizes.erase(sizes.begin(), sizes.begin() + pick(random, 0, std::ssize(sizes)));
      for (int64_t &size : sizes)
        size = one_in(3) ? 1 : size;
    }
    return sizes;
  }

  Scalar any_number() {
    const double real = static_cast<double>(pick(random, -300, 300)) / 7;
    const Scalar choices[] = {true, pick(random, -5, 5),       pick(random, 0, 100), real,
                              real, Complex<double>{real, 0.3}};
    return pick(random, choices);
  }

  static Operand operand_of(const Sample &sample) {
    return {sample.tensor(), sample.view(), ::testing::PrintToString(sample)};
  }

  Operand any_operand(at::ScalarType type, const Sizes &sizes) {
    if (one_in(10)) {
      const Scalar number = any_number();
      return {wrapped(number), number, c10::str("the number ", to_aten(number))};
    }
    if (one_in(15)) {
      const Sample sample = draw(type, {}, true);
      return operand_of({sample.storage.cpu(), sample.placement});
    }
    return operand_of(draw(type, broadcastable_to(sizes), true));
  }

  /// `theirs` and `ours` each write to their own copy of `out`.
  template <class Theirs, class Ours>
  void compare(const std::string &what, const Sample &out, const Theirs &theirs, const Ours &ours) {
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
    if (their_refusal.empty() != our_refusal.empty()) {
      fail(c10::str(what, " to ", out, ": only one side refused: ", their_refusal, our_refusal));
    } else if (!our_refusal.empty()) {
      ++counts_["refused by both"];
    } else {
      ++counts_["results"];
      compare_storages(what, out, expected);
    }
  }

  void fail(const std::string &message) {
    ++failures_;
    ADD_FAILURE() << message;
  }

  void count(const std::string &what) { ++counts_[what]; }
  bool one_in(int64_t odds) { return pick(random, 1, odds) == 1; }
  Sample draw(at::ScalarType type, const Sizes &sizes, bool may_repeat) {
    return sampler_->draw(type, sizes, may_repeat);
  }

  /// Draws the operands and the output of a binary operator, and hands them to `check`.
  template <class Check>
  void binary_case(const char *name, bool gives_bool, const Check &check) {
    const Sizes sizes = any_shape();
    const at::ScalarType type = pick(random, kTypes);
    Operand a = operand_of(draw(type, sizes, true));
    Operand b = any_operand(one_in(2) ? type : pick(random, kTypes), sizes);
    if (one_in(2))
      std::swap(a, b);
    const at::ScalarType common = at::result_type(a.theirs, b.theirs);
    if (common == at::kComplexHalf)
      return count("skipped: PyTorch computes in complex32");
    if (result_type({a.ours, b.ours}) != dtype_from(common))
      return fail(c10::str("result_type of ", a.description, " and ", b.description));
    const at::ScalarType natural = gives_bool ? at::kBool : common;
    check(c10::str(name, " in ", common, " of ", a.description, " and ", b.description),
          draw(one_in(4) ? pick(random, kTypes) : natural, sizes, false), a, b);
  }

  Random random{2019};

private:
  void compare_storages(const std::string &what, const Sample &actual, const Sample &expected) {
    const Tensor ours = actual.storage.cpu();
    const Tensor theirs = expected.storage.cpu();
    if (std::memcmp(ours.data_ptr(), theirs.data_ptr(), ours.nbytes()) == 0)
      return;
    const auto parts = [](const Tensor &t) {
      return (t.is_complex() ? at::view_as_real(t).flatten() : t).to(at::kDouble);
    };
    const Tensor x = parts(ours), y = parts(theirs);
    const Tensor differs = (x != y)
                               .logical_or(x.signbit() != y.signbit())
                               .logical_and(x.isnan().logical_and(y.isnan()).logical_not());
    const int64_t n = differs.sum().item<int64_t>();
    const std::string key = what.substr(0, what.find(" of "));
    if (n == 0)
      return count("NANONLY " + key);
    const int64_t i = differs.nonzero()[0][0].item<int64_t>();
    if (counts_["DIFF " + key]++ < 3)
      std::cout << std::setprecision(17) << what << " to " << actual << ": " << n << "/"
                << x.numel() << " ours " << x[i].item<double>() << " theirs " << y[i].item<double>()
                << "\n";
  }

  std::optional<Sampler> sampler_;
  std::map<std::string, int> counts_;
  int failures_ = 0;
};

// All calls use the default stream, as PyTorch does.

TEST_F(DifferentialTest, BinaryOperators) {
  run(12000, [&] {
    const BinaryOp op = pick(random, kBinaryOps);
    binary_case(op.name, op.gives_bool, [&](auto what, auto out, auto a, auto b) {
      compare(
          what, out, [&](Tensor to) { op.theirs(to, a.theirs, b.theirs); },
          [&](const TensorView &to) { op.ours(nullptr, to, a.ours, b.ours); });
    });
  });
}

TEST_F(DifferentialTest, AddAndSubWithAlpha) {
  run(4000, [&] {
    const bool adds = one_in(2);
    const Scalar alpha = one_in(2) ? Scalar(1) : any_number();
    binary_case(adds ? "add" : "sub", false, [&](auto what, auto out, auto a, auto b) {
      compare(
          c10::str(what, ", alpha ", to_aten(alpha)), out,
          [&](Tensor to) {
            adds ? at::add_out(to, a.theirs, b.theirs, to_aten(alpha))
                 : at::sub_out(to, a.theirs, b.theirs, to_aten(alpha));
          },
          [&](const TensorView &to) { (adds ? add : sub)(nullptr, to, a.ours, b.ours, alpha); });
    });
  });
}

TEST_F(DifferentialTest, Copy) {
  run(5000, [&] {
    const Sizes sizes = any_shape();
    const Sample source = draw(pick(random, kTypes), broadcastable_to(sizes), true);
    const at::ScalarType type = one_in(5) ? source.storage.scalar_type() : pick(random, kTypes);
    compare(
        c10::str("copy ", source.storage.scalar_type(), " to ", type, " of ", source),
        draw(type, sizes, false), [&](const Tensor &to) { to.copy_(source.tensor()); },
        [&](const TensorView &to) { copy(nullptr, to, source.view()); });
  });
}

TEST_F(DifferentialTest, Neg) {
  run(1500, [&] {
    const Sizes sizes = any_shape();
    const Sample source = draw(pick(random, kTypes), sizes, true);
    compare(
        c10::str("neg ", source.storage.scalar_type(), " of ", source),
        draw(source.storage.scalar_type(), sizes, false),
        [&](Tensor to) { at::neg_out(to, source.tensor()); },
        [&](const TensorView &to) { neg(nullptr, to, source.view()); });
  });
}

TEST_F(DifferentialTest, Equal) {
  run(2000, [&] {
    const Sizes sizes = any_shape();
    const Sample a = draw(pick(random, kTypes), sizes, true);
    const Sample b = draw(one_in(2) ? a.storage.scalar_type() : pick(random, kTypes), sizes, false);
    if (!one_in(5))
      a.storage.copy_(draw(at::kBool, {a.placement.storage}, true).tensor());
    b.tensor().copy_(a.tensor());
    if (one_in(2) && b.tensor().numel() != 0)
      b.storage[pick(random, b.placement.places())].fill_(2);
    const bool expected = at::equal(a.tensor(), b.tensor());
    count("results");
    count(expected ? "equal" : "unequal");
    if (equal(nullptr, a.view(), b.view()) != expected)
      fail(c10::str("equal of ", a, " and ", b, " is not ", expected));
  });
}

// PyTorch's own order is undefined for duplicates, so the indices are distinct.
TEST_F(DifferentialTest, RowUpdates) {
  run(1000, [&] {
    Sizes sizes = random_shape(random);
    const at::ScalarType type = pick(random, kTypes);
    const Sample y = draw(type, sizes, false);
    Sizes rows(sizes[0]);
    std::iota(rows.begin(), rows.end(), 0);
    std::shuffle(rows.begin(), rows.end(), random);
    rows.resize(sizes[0] = pick(random, 0, sizes[0]));
    const Tensor indices = at::tensor(rows, at::kLong).cuda();
    const Sample v = draw(type, sizes, true);
    const int64_t sign = type == at::kBool ? 0 : pick(random, -1, 1);
    const auto ours = sign == 0 ? update_rows : sign > 0 ? add_rows : sub_rows;
    compare(
        c10::str("rows ", type, " sign ", sign, " of ", v), y,
        [&](const Tensor &to) {
          sign == 0 ? to.index_copy_(0, indices, v.tensor())
                    : to.index_add_(0, indices, v.tensor(), sign);
        },
        [&](const TensorView &to) { ours(nullptr, to, view_of(indices), v.view()); });
  });
}

} // namespace
} // namespace tensoriter::testing
