// A program that uses the installed package. Empty tensors need no GPU.
#include <tensoriter/ops.h>

int main() {
  using namespace tensoriter;
  const TensorView empty(nullptr, DType::Float, 0, {0});
  const TensorView other(nullptr, DType::Float, 0, {0, 2});
  return equal(nullptr, empty, empty) && !equal(nullptr, empty, other) ? 0 : 1;
}
