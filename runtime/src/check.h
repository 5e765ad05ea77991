// Argument checks that several operators share.
#pragma once

#include "tensoriter/error.h"
#include "tensoriter/view.h"

#include <sstream>
#include <string_view>

namespace tensoriter::detail {

std::string describe(const Dims &dims);
std::string describe_device(Device device);

template <class... Parts>
[[noreturn]] void refuse(const char *op, const Parts &...parts) {
  std::ostringstream message;
  ((message << op << ": ") << ... << parts);
  throw ArgumentError(message.str());
}

/// An operand, and what messages call it.
struct Named {
  std::string_view name;
  const TensorView &view;
};

void check_on_gpu(const char *op, Named operand);
void check_same_device(const char *op, Named a, Named b);
void check_same_dtype(const char *op, Named a, Named b);
void check_broadcasts_to(const char *op, Named input, Named output);

/// Refuses a stride of 0, as PyTorch does. Other self-overlap is too costly to prove.
void check_no_repeats(const char *op, Named output);

enum class Aliasing : uint8_t { Forbidden, ExactIsAllowed };

/// Refuses overlap that is certain. Views with gaps may interleave, so they pass, as in PyTorch.
void check_no_overlap(const char *op, Named output, Named input, Aliasing aliasing);

/// Whether the elements fill the range that they span, each once.
bool is_dense(const Layout &layout);

} // namespace tensoriter::detail
