// Seeded cases of operator, dtypes, shape, strides and offset.
#include "differential.h"
#include "tensoriter/ops.h"
#include "tensoriter/tensor_iterator.h"

namespace tensoriter::testing {
namespace {

using at::ScalarType;
using at::Tensor;

at::Scalar to_aten(const Scalar &value) {
  const auto complex = value.to<Complex<double>>();
  const at::Scalar by_category[] = {value.to<bool>(), value.to<int64_t>(), complex.re,
                                    c10::complex<double>(complex.re, complex.im)};
  return by_category[static_cast<int>(value.category())];
}

struct Argument {
  Tensor theirs;
  Input ours;
  std::string description;
};

Argument argument(const Sample &sample) {
  return {sample.tensor(), sample.view(), ::testing::PrintToString(sample)};
}

/// A number, as Python passes it.
Argument argument(const Scalar &number) {
  const at::Scalar scalar = to_aten(number);
  const Tensor tensor = at::scalar_tensor(scalar, scalar.type());
  tensor.unsafeGetTensorImpl()->set_wrapped_number(true);
  return {tensor, number, c10::str("the number ", scalar)};
}

struct BinaryOp {
  std::string name;
  bool gives_bool;
  std::function<void(Tensor &, const Tensor &, const Tensor &)> theirs;
  std::function<void(cudaStream_t, const TensorView &, const Input &, const Input &)> ours;
};

BinaryOp with_alpha(bool adds, const Scalar &alpha) {
  return {c10::str(adds ? "add" : "sub", " with alpha ", to_aten(alpha)), false,
          [=](Tensor &out, const Tensor &a, const Tensor &b) {
            adds ? at::add_out(out, a, b, to_aten(alpha)) : at::sub_out(out, a, b, to_aten(alpha));
          },
          [=](cudaStream_t stream, const TensorView &out, const Input &a, const Input &b) {
            (adds ? add : sub)(stream, out, a, b, alpha);
          }};
}

std::vector<BinaryOp> binary_ops() {
  const auto op = [](const char *name, bool gives_bool,
                     Tensor &(*theirs)(Tensor &, const Tensor &, const Tensor &),
                     decltype(&mul) ours) { return BinaryOp{name, gives_bool, theirs, ours}; };
  return {with_alpha(true, 1),
          with_alpha(false, 1),
          op("mul", false, at::mul_out, mul),
          op("div", false, at::div_out, div),
          op("atan2", false, at::atan2_out, atan2),
          op("logical_xor", true, at::logical_xor_out, logical_xor),
          op("eq", true, at::eq_out, eq),
          op("ne", true, at::ne_out, ne),
          op("lt", true, at::lt_out, lt),
          op("le", true, at::le_out, le),
          op("gt", true, at::gt_out, gt),
          op("ge", true, at::ge_out, ge)};
}

class AgainstPyTorch : public DifferentialTest {
protected:
  ScalarType any_type() { return pick(random, kTypes); }
  Sample input(ScalarType type, const Sizes &sizes) { return sampler().draw(type, sizes, true); }
  Sample output(ScalarType type, const Sizes &sizes) { return sampler().draw(type, sizes, false); }

  Sizes any_shape() {
    if (one_in(15))
      return random_large_shape(random);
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

  /// A tensor of that shape and something that broadcasts to it, in either order.
  std::pair<Argument, Argument> any_arguments(const Sizes &sizes) {
    const ScalarType type = any_type();
    const Argument whole = argument(input(type, sizes));
    const bool on_host = one_in(15);
    Sample sample =
        input(one_in(2) ? type : any_type(), on_host ? Sizes{} : broadcastable_to(sizes));
    if (on_host)
      sample.storage = sample.storage.cpu();
    const Argument other = one_in(10) ? argument(any_number()) : argument(sample);
    return one_in(2) ? std::pair(whole, other) : std::pair(other, whole);
  }

  static ScalarType natural_type(const BinaryOp &op, const Argument &a, const Argument &b) {
    const ScalarType common = at::result_type(a.theirs, b.theirs);
    const bool to_float =
        (op.name == "div" || op.name == "atan2") && at::isIntegralType(common, true);
    return op.gives_bool                ? at::kBool
           : to_float                   ? at::kFloat
           : common == at::kComplexHalf ? at::kComplexFloat
                                        : common;
  }

  void check(const BinaryOp &op, const Sample &out, const Argument &a, const Argument &b) {
    const ScalarType common = at::result_type(a.theirs, b.theirs);
    const std::string what = c10::str(op.name, " of ", a.description, " and ", b.description);
    const bool has_scalar = a.ours.scalar() || b.ours.scalar();
    if (common == at::kComplexHalf)
      return count("skipped: PyTorch computes in complex32");
    if (op.name == "logical_xor" && at::isComplexType(common) && has_scalar)
      return count("skipped: PyTorch fails an internal assertion");
    if (result_type({a.ours, b.ours}) != dtype_from(common))
      return fail(what + ": the common dtype differs");
    Leeway leeway = Leeway::None;
    if (!op.gives_bool && at::isComplexType(common))
      leeway = op.name == "mul" && has_scalar ? Leeway::FusedRounding : Leeway::BitsOfNaNs;
    // Which of two NaNs in double survives depends on the order that the compiler gives them.
    const auto level_nan_pairs = [&](const Tensor &to) {
      if (common == at::kDouble && !at::isIntegralType(to.scalar_type(), true))
        to.masked_fill_(a.theirs.isnan().cuda() & b.theirs.isnan().cuda() & to.isnan(), NAN);
    };
    compare(
        what, leeway, out,
        [&](Tensor to) {
          op.theirs(to, a.theirs, b.theirs);
          level_nan_pairs(to);
        },
        [&](const TensorView &to) {
          op.ours(nullptr, to, a.ours, b.ours);
          level_nan_pairs(out.tensor());
        });
  }

  void check_copy(const Sample &out, const Sample &source) {
    compare(
        c10::str("copy of ", source), Leeway::None, out,
        [&](const Tensor &to) { to.copy_(source.tensor()); },
        [&](const TensorView &to) { copy(nullptr, to, source.view()); });
  }
};

// A compiler fault can sit in one cast of one kernel, which random cases would seldom reach.
TEST_F(AgainstPyTorch, EveryCastInEveryKernel) {
  const Placement flat{{2307}, {1}, 0, 2307};
  const Placement stepped{{1100}, {2}, 0, 2200};
  const std::pair<Placement, Placement> layouts[] = {
      {flat, flat}, {stepped, stepped}, {kLargeDense, kLargeTransposed}};
  for (const ScalarType x : kTypes) {
    for (const ScalarType y : kTypes) {
      for (const auto &[to, from] : layouts)
        check_copy(sampler().cut(x, to), sampler().cut(y, from));
      for (const BinaryOp &op : binary_ops()) {
        for (const auto &[to, from] : layouts) {
          const Argument a = argument(sampler().cut(x, to));
          const Argument b = argument(sampler().cut(y, from));
          check(op, sampler().cut(natural_type(op, a, b), to), a, b);
          check(op, sampler().cut(y, to), a, argument(sampler().cut(x, from)));
        }
      }
    }
  }
}

TEST_F(AgainstPyTorch, BinaryOperators) {
  const std::vector<BinaryOp> ops = binary_ops();
  run(12000, [&] {
    const BinaryOp op = pick(random, ops);
    const Sizes sizes = any_shape();
    const auto [a, b] = any_arguments(sizes);
    check(op, output(one_in(4) ? any_type() : natural_type(op, a, b), sizes), a, b);
  });
}

TEST_F(AgainstPyTorch, Atan2KeepsTheBitsOfALoneNaN) {
  run(300, [&] {
    const Sizes sizes = any_shape();
    Sample a = input(at::kDouble, sizes);
    const ScalarType floating[] = {at::kHalf, at::kBFloat16, at::kFloat, at::kDouble};
    Sample b = input(pick(random, floating), sizes);
    Sample &clean = one_in(2) ? a : b;
    clean.storage = clean.storage.nan_to_num();
    if (one_in(2))
      std::swap(a, b);
    check({"atan2", false, at::atan2_out, atan2}, output(at::kDouble, sizes), argument(a),
          argument(b));
  });
}

TEST_F(AgainstPyTorch, AddAndSubWithAlpha) {
  run(3000, [&] {
    const bool adds = one_in(2);
    const Sizes sizes = any_shape();
    const auto [a, b] = any_arguments(sizes);
    // PyTorch checks alpha against the output's dtype, and the runtime against the common one.
    const bool casts = one_in(4);
    const BinaryOp op = with_alpha(adds, casts ? pick(random, -5, 5) : any_number());
    check(op, output(casts ? any_type() : natural_type(op, a, b), sizes), a, b);
  });
}

TEST_F(AgainstPyTorch, Copy) {
  run(5000, [&] {
    const Sizes sizes = any_shape();
    const ScalarType type = any_type();
    const Sample source = input(type, broadcastable_to(sizes));
    check_copy(output(one_in(5) ? type : any_type(), sizes), source);
  });
}

TEST_F(AgainstPyTorch, Neg) {
  run(1500, [&] {
    const Sizes sizes = any_shape();
    const ScalarType type = any_type();
    const Sample source = input(type, sizes);
    compare(
        c10::str("neg of ", source), at::isComplexType(type) ? Leeway::BitsOfNaNs : Leeway::None,
        output(type, sizes), [&](Tensor to) { at::neg_out(to, source.tensor()); },
        [&](const TensorView &to) { neg(nullptr, to, source.view()); });
  });
}

TEST_F(AgainstPyTorch, Equal) {
  run(3000, [&] {
    const Sizes sizes = any_shape();
    const Sample a = input(any_type(), sizes);
    const Sample b = output(one_in(2) ? a.storage.scalar_type() : any_type(), sizes);
    if (!one_in(5)) // values that every dtype holds
      a.storage.copy_(sampler().cut(at::kBool, a.placement).storage);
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

// PyTorch's own order is undefined for duplicates, so the indices are distinct. Its index_add_ is
// no oracle: the atomics in it flush subnormals and lose the sign of zero.
TEST_F(AgainstPyTorch, RowUpdates) {
  run(1000, [&] {
    Sizes sizes = random_shape(random);
    const ScalarType type = any_type();
    const Sample y = output(type, sizes);
    Sizes rows(sizes[0]);
    std::iota(rows.begin(), rows.end(), 0);
    std::shuffle(rows.begin(), rows.end(), random);
    sizes[0] = pick(random, 0, sizes[0]);
    rows.resize(sizes[0]);
    const Tensor indices = at::tensor(rows, at::kLong).cuda();
    const Sample v = input(type, sizes);
    const int64_t sign = type == at::kBool ? 0 : pick(random, -1, 1);
    const auto ours = sign == 0 ? update_rows : sign > 0 ? add_rows : sub_rows;
    compare(
        c10::str("rows times ", sign, " of ", v), sign == 0 ? Leeway::None : Leeway::BitsOfNaNs, y,
        [&](const Tensor &to) {
          const Tensor term = parts(v.tensor());
          const Tensor old = parts(to).index_select(0, indices);
          parts(to).index_copy_(0, indices, sign == 0 ? term : old.add(term, sign));
        },
        [&](const TensorView &to) { ours(nullptr, to, view_of(indices), v.view()); });
  });
}

} // namespace
} // namespace tensoriter::testing
