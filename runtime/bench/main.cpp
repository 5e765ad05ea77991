// The benchmark's cases. run.py builds this, and turns its output into a table.
#include "harness.h"
#include "peers.h"
#include "tensoriter/aten_view.h"
#include "tensoriter/ops.h"

#include <torch/headeronly/version.h>

namespace tensoriter::bench {
namespace {

using at::Tensor;

constexpr int64_t kLarge = int64_t{100} << 20;
constexpr int64_t kSide = 10240;

Tensor random(at::IntArrayRef sizes, at::ScalarType type) {
  const auto options = at::device(at::kCUDA).dtype(type);
  return at::isFloatingType(type) ? at::randn(sizes, options) : at::randint(127, sizes, options);
}

std::string name(const Tensor &tensor) { return name_of(dtype_from(tensor.scalar_type())); }

template <class... Tensors>
int64_t bytes(const Tensors &...tensors) {
  return (0 + ... + (tensors.numel() * tensors.element_size()));
}

constexpr double kContiguousCopyFloor = 0.9;

double copy_floor_of(const Tensor &tensor) {
  return tensor.is_contiguous() && tensor.numel() >= kLarge / 2 ? kContiguousCopyFloor : 0;
}

/// A floor of 0 marks a case that shows how general the fast paths are.
const char *group_of(double floor) { return floor > 0 ? "operators" : "other layouts"; }

void copy_case(const std::string &what, double floor, const Tensor &to, const Tensor &from,
               double copy_floor = 0) {
  const bool contiguous = to.is_contiguous() && from.is_contiguous();
  measure({group_of(floor), "copy " + what, floor, copy_floor, bytes(to, from), to,
           [&] { to.copy_(from); }, [&] { copy(nullptr, view_of(to), view_of(from)); },
           contiguous ? Call([&] { cub_copy(view_of(to), view_of(from)); }) : Call()});
}

void cast_case(at::ScalarType from_type, at::ScalarType to_type, double floor) {
  const Tensor from = random({kLarge}, from_type);
  const Tensor to = random({kLarge}, to_type);
  copy_case(name(from) + " to " + name(to), floor, to, from, kContiguousCopyFloor);
}

void transpose_case(at::ScalarType type, double floor, int64_t rows, int64_t columns,
                    double copy_floor = 0) {
  const Tensor to = random({rows, columns}, type);
  copy_case(c10::str("transposed ", name(to), ", ", rows, " x ", columns), floor, to,
            random({columns, rows}, type).t(), copy_floor);
}

void slice_case(double floor, int64_t rows, int64_t columns, int64_t pitch) {
  copy_case(c10::str("float16, ", columns, " columns of ", rows, " x ", pitch), floor,
            random({rows, columns}, at::kHalf),
            random({rows, pitch}, at::kHalf).narrow(1, 0, columns));
}

void neg_case(const std::string &detail, double floor, const Tensor &from, bool ported = false) {
  Tensor to = random(from.sizes(), from.scalar_type());
  measure({ported ? "ported functors" : group_of(floor), "neg " + name(from) + detail, floor,
           copy_floor_of(from), bytes(to, from), to, [&] { at::neg_out(to, from); },
           [&] {
             ported ? ported_neg(view_of(to), view_of(from))
                    : neg(nullptr, view_of(to), view_of(from));
           },
           from.is_contiguous() ? Call([&] { cub_neg(view_of(to), view_of(from)); }) : Call()});
}

void equal_case(const std::string &detail, double floor, const Tensor &a, const Tensor &b) {
  const Tensor answer = at::full({1}, -1, at::kInt);
  int *slot = answer.data_ptr<int>();
  measure({group_of(floor), "equal " + name(a) + detail, floor, copy_floor_of(a), bytes(a, b),
           answer, [&] { *slot = static_cast<int>(at::equal(a, b)); },
           [&] { *slot = static_cast<int>(equal(nullptr, view_of(a), view_of(b))); }, Call(),
           !at::equal(a, b)});
}

void equal_case(const std::string &detail, double floor, const Tensor &a) {
  equal_case(detail, floor, a, a.clone());
}

void add_case() {
  const Tensor total = random({kLarge}, at::kFloat);
  const Tensor term = random({kLarge}, at::kDouble);
  measure({"operators", "float32 add_ float64", 1.3, kContiguousCopyFloor,
           bytes(total, total, term), total, [&] { total.add_(term); },
           [&] { add(nullptr, view_of(total), view_of(total), view_of(term)); },
           [&] { cub_add_double(view_of(total), view_of(term)); }});
}

void broadcast_cases() {
  const Tensor matrix = random({kSide, kSide}, at::kHalf);
  const Tensor row = random({kSide}, at::kHalf);
  Tensor to = at::zeros_like(matrix);
  measure({"other layouts", "add float16, a broadcast row", 0, 0, bytes(to, matrix), to,
           [&] { at::add_out(to, matrix, row); },
           [&] { add(nullptr, view_of(to), view_of(matrix), view_of(row)); }, Call()});
  measure({"other layouts", "float16 mul_ by a number", 0, kContiguousCopyFloor, bytes(to, to), to,
           [&] { to.mul_(-1); }, [&] { mul(nullptr, view_of(to), view_of(to), -1); }, Call()});
}

void row_cases() {
  const Tensor y = random({200'000, 1024}, at::kFloat);
  const Tensor v = random({100'000, 1024}, at::kFloat);
  const Tensor rows = at::randperm(y.size(0), y.options().dtype(at::kLong)).narrow(0, 0, v.size(0));
  measure({"operators", "row update float32, 100,000 of 200,000 x 1024", 1.3, 0, bytes(v, v), y,
           [&] { y.index_copy_(0, rows, v); },
           [&] { update_rows(nullptr, view_of(y), view_of(rows), view_of(v)); }, Call()});
  measure({"operators", "row add float32, 100,000 of 200,000 x 1024", 1.3, 0, bytes(v, v, v), y,
           [&] { y.index_add_(0, rows, v); },
           [&] { add_rows(nullptr, view_of(y), view_of(rows), view_of(v)); }, Call()});
}

void threshold_case() {
  Tensor to = random({kLarge}, at::kFloat);
  const Tensor in = random({kLarge}, at::kFloat);
  const Tensor grad = random({kLarge}, at::kFloat);
  measure({"ported functors", "threshold backward float32", 0, kContiguousCopyFloor,
           bytes(to, in, grad), to, [&] { at::threshold_backward_out(to, grad, in, 0); },
           [&] { ported_threshold_backward(view_of(to), view_of(in), view_of(grad)); },
           [&] { cub_threshold_backward(view_of(to), view_of(in), view_of(grad)); }});
}

void operators() {
  cast_case(at::kFloat, at::kHalf, 0.97);
  cast_case(at::kFloat, at::kBFloat16, 0.97);
  cast_case(at::kHalf, at::kFloat, 1.6);
  cast_case(at::kDouble, at::kFloat, 1.15);
  cast_case(at::kByte, at::kFloat, 1.8);
  cast_case(at::kLong, at::kFloat, 1.1);
  cast_case(at::kHalf, at::kBFloat16, 2.2);
  transpose_case(at::kFloat, 2.9, kSide, kSide);
  transpose_case(at::kHalf, 4.5, kSide, kSide);
  transpose_case(at::kByte, 5.5, kSide, kSide, 0.8);
  copy_case("NCHW to NHWC float16, 128 x 256 x 56 x 56", 3.5,
            random({128, 56, 56, 256}, at::kHalf).permute({0, 3, 1, 2}),
            random({128, 256, 56, 56}, at::kHalf));
  slice_case(1.8, kSide, kSide, 12288);
  neg_case("", 0.97, random({kLarge}, at::kFloat));
  neg_case("", 0.97, random({kLarge}, at::kBFloat16));
  neg_case("", 1.1, random({kLarge}, at::kChar));
  neg_case(", input one element off", 1.1,
           random({kLarge + 1}, at::kBFloat16).narrow(0, 1, kLarge));
  neg_case(", 1024 elements", 0.97, random({1024}, at::kFloat));
  equal_case(", same values", 1.4, random({kLarge}, at::kFloat));
  equal_case("", 1.7, random({kLarge}, at::kHalf));
  equal_case("", 2.4, random({kLarge}, at::kByte));
  equal_case(", differing from the start", 8, random({kLarge}, at::kFloat),
             random({kLarge}, at::kFloat));
  equal_case(", 1024 elements", 1.5, random({1024}, at::kFloat));
  add_case();
  row_cases();
}

void ported_functors() {
  neg_case("", 0, random({kLarge}, at::kFloat), true);
  threshold_case();
  neg_case("", 0, random({kLarge}, at::kShort), true);
  neg_case(", transposed input", 0, random({kSide, kSide}, at::kFloat).t(), true);
  neg_case(", transposed input, 10007 x 10009", 0, random({10009, 10007}, at::kFloat).t(), true);
}

void other_layouts() {
  for (const at::ScalarType type : {at::kFloat, at::kHalf, at::kByte})
    transpose_case(type, 0, 10007, 10009);
  slice_case(0, 10007, 10009, 12289);
  copy_case("transposed float32 to float16", 0, random({kSide, kSide}, at::kHalf),
            random({kSide, kSide}, at::kFloat).t());
  copy_case("transposed float64 to float32", 0, random({kSide, kSide}, at::kFloat),
            random({kSide, kSide}, at::kDouble).t());
  copy_case("float32 to every other element", 0, random({kLarge / 2, 2}, at::kFloat).select(1, 0),
            random({kLarge / 2}, at::kFloat));
  broadcast_cases();
}

} // namespace
} // namespace tensoriter::bench

int main() {
  using namespace tensoriter;
  try {
    cudaDeviceProp device{};
    check_cuda(cudaGetDeviceProperties(&device, 0));
    std::cout << R"({"card": ")" << device.name << R"(", "pytorch": ")" << TORCH_VERSION << "\"}\n";
    at::manual_seed(0);
    bench::operators();
    bench::ported_functors();
    bench::other_layouts();
  } catch (const std::exception &error) {
    std::cerr << "tensoriter_bench: " << error.what() << "\n";
    return 2;
  }
}
