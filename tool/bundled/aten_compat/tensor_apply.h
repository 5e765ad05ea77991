// Loops over the elements or the rows of host tensors. The last argument is the loop's body.
//
// In ATEN_COMPAT_APPLY*, `NAME_data` points to each tensor's current element, and the tensors pair
// in row-major order. In ATEN_COMPAT_DIM_APPLY*, it points to the start of a row along one
// dimension, which has `NAME_size` elements that lie `NAME_stride` apart.
#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace aten_compat {

/// Steps through a tensor in row-major order, or through its rows along `fixed`, first index first.
class Cursor {
public:
  explicit Cursor(const at::Tensor &tensor, int64_t fixed = -1) {
    for (int64_t i = 0; i < tensor.dim(); ++i)
      if (const int64_t d = fixed < 0 ? tensor.dim() - 1 - i : i; d != fixed)
        axes.push_back({tensor.size(d), tensor.stride(d), 0});
  }

  int64_t offset = 0;

  void next() {
    for (Axis &axis : axes) {
      offset += axis.stride;
      if (++axis.index < axis.size)
        return;
      offset -= axis.size * axis.stride;
      axis.index = 0;
    }
  }

private:
  struct Axis {
    int64_t size, stride, index;
  };
  c10::SmallVector<Axis, 5> axes;
};

template <typename... Tensors>
int64_t count_elements(const at::Tensor &first, const Tensors &...others) {
  TORCH_CHECK(((others.numel() == first.numel()) && ...), "inconsistent tensor size");
  return first.numel();
}

template <typename... Tensors>
int64_t count_rows(int64_t dim, const at::Tensor &first, const Tensors &...others) {
  TORCH_CHECK(0 <= dim && dim < first.dim(), "invalid dimension ", dim);
  TORCH_CHECK(((others.dim() == first.dim()) && ...), "inconsistent tensor size");
  for (int64_t d = 0; d < first.dim(); ++d)
    TORCH_CHECK(d == dim || ((others.size(d) == first.size(d)) && ...), "inconsistent tensor size");
  return first.numel() == 0 ? 0 : first.numel() / first.size(dim);
}

} // namespace aten_compat

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and statements.
#define ATEN_COMPAT_START(TYPE, T, DIM)                                                            \
  TYPE *const T##_start = static_cast<TYPE *>((T).data_ptr());                                     \
  aten_compat::Cursor T##_cursor(T, DIM);
#define ATEN_COMPAT_START_ROWS(TYPE, T, DIM)                                                       \
  ATEN_COMPAT_START(TYPE, T, DIM)                                                                  \
  [[maybe_unused]] const int64_t T##_size = (T).size(DIM), T##_stride = (T).stride(DIM);
#define ATEN_COMPAT_STEP(T)                                                                        \
  [[maybe_unused]] auto *T##_data = T##_start + T##_cursor.offset;                                 \
  T##_cursor.next();
// A body that is about to throw may free `apply_counter`, as it had to under TH.
#define ATEN_COMPAT_LOOP(COUNT, START, ...)                                                        \
  {                                                                                                \
    const int64_t apply_count = COUNT;                                                             \
    [[maybe_unused]] int64_t *const apply_counter = nullptr;                                       \
    [[maybe_unused]] int apply_dim = 0;                                                            \
    int apply_finished = 0;                                                                        \
    START for (int64_t apply_i = 0; apply_i < apply_count && !apply_finished; ++apply_i) {         \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
  }

#define ATEN_COMPAT_APPLY(TA, A, ...)                                                              \
  ATEN_COMPAT_LOOP((A).numel(), ATEN_COMPAT_START(TA, A, -1), ATEN_COMPAT_STEP(A) __VA_ARGS__)
#define ATEN_COMPAT_APPLY2(TA, A, TB, B, ...)                                                      \
  ATEN_COMPAT_LOOP(aten_compat::count_elements(A, B),                                              \
                   ATEN_COMPAT_START(TA, A, -1) ATEN_COMPAT_START(TB, B, -1),                      \
                   ATEN_COMPAT_STEP(A) ATEN_COMPAT_STEP(B) __VA_ARGS__)
#define ATEN_COMPAT_APPLY3(TA, A, TB, B, TC, C, ...)                                               \
  ATEN_COMPAT_LOOP(aten_compat::count_elements(A, B, C),                                           \
                   ATEN_COMPAT_START(TA, A, -1) ATEN_COMPAT_START(TB, B, -1)                       \
                       ATEN_COMPAT_START(TC, C, -1),                                               \
                   ATEN_COMPAT_STEP(A) ATEN_COMPAT_STEP(B) ATEN_COMPAT_STEP(C) __VA_ARGS__)
#define ATEN_COMPAT_DIM_APPLY2(TA, A, TB, B, DIM, ...)                                             \
  ATEN_COMPAT_LOOP(aten_compat::count_rows(DIM, A, B),                                             \
                   ATEN_COMPAT_START_ROWS(TA, A, DIM) ATEN_COMPAT_START_ROWS(TB, B, DIM),          \
                   ATEN_COMPAT_STEP(A) ATEN_COMPAT_STEP(B) __VA_ARGS__)
#define ATEN_COMPAT_DIM_APPLY3(TA, A, TB, B, TC, C, DIM, ...)                                      \
  ATEN_COMPAT_LOOP(aten_compat::count_rows(DIM, A, B, C),                                          \
                   ATEN_COMPAT_START_ROWS(TA, A, DIM) ATEN_COMPAT_START_ROWS(TB, B, DIM)           \
                       ATEN_COMPAT_START_ROWS(TC, C, DIM),                                         \
                   ATEN_COMPAT_STEP(A) ATEN_COMPAT_STEP(B) ATEN_COMPAT_STEP(C) __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)
