// BLAS's operands, and its routines as plain loops.
#pragma once

#include <ATen/ATen.h>

#include <gtest/gtest.h>

#include <random>
#include <vector>

namespace thcm::test {

/// How an array is stored: with gaps between its columns, or with a leading dimension of 0 wherever
/// it has one column, as a tensor's stride may be there.
enum class Spacing { Tight, Padded, Degenerate };

/// A column-major matrix of small integers, so that sums are exact in any order and in half.
/// A vector is a matrix of one row, whose leading dimension is its increment.
struct Matrix {
  Matrix(char trans, int64_t rows, int64_t cols, Spacing spacing)
      : trans(trans), rows(rows), cols(cols), isTransposed(trans != 'n' && trans != 'N') {
    const int64_t height = isTransposed ? cols : rows, width = isTransposed ? rows : cols;
    ld = std::max<int64_t>(height, 1) + (spacing == Spacing::Padded ? 2 : 0);
    values.resize((ld * width) + 1);
    if (spacing == Spacing::Degenerate && width == 1)
      ld = 0;
    static std::seed_seq seed{1};
    static std::minstd_rand random(seed);
    for (double &value : values)
      value = static_cast<double>(random() % 9) - 4;
  }

  static Matrix vector(int64_t n, Spacing spacing) { return {'n', 1, n, spacing}; }

  size_t index(int64_t i, int64_t j) const { return isTransposed ? j + (i * ld) : i + (j * ld); }
  double at(int64_t i, int64_t j) const { return values[index(i, j)]; }
  double &at(int64_t i, int64_t j) { return values[index(i, j)]; }

  /// The same array, read the other way.
  Matrix t() const {
    Matrix other = *this;
    std::swap(other.rows, other.cols);
    other.isTransposed = !isTransposed;
    return other;
  }

  void fill(double value) {
    for (int64_t i = 0; i < rows; ++i)
      for (int64_t j = 0; j < cols; ++j)
        at(i, j) = value;
  }

  char trans;
  int64_t rows, cols, ld;
  bool isTransposed;
  std::vector<double> values;
};

/// alpha * a * b + beta * c, where a beta of 0 ignores c.
inline Matrix product(double alpha, const Matrix &a, const Matrix &b, double beta, Matrix c) {
  for (int64_t i = 0; i < c.rows; ++i)
    for (int64_t j = 0; j < c.cols; ++j) {
      double sum = 0;
      for (int64_t k = 0; k < a.cols; ++k)
        sum += a.at(i, k) * b.at(k, j);
      c.at(i, j) = (alpha * sum) + (beta == 0 ? 0 : beta * c.at(i, j));
    }
  return c;
}

/// A matrix's whole array, as T on a device.
template <typename T>
class Array {
public:
  Array(const Matrix &matrix, at::Device device)
      : tensor(at::tensor(matrix.values, at::kDouble).to(at::dtype<T>().device(device))) {}

  T *data() const { return tensor.data_ptr<T>(); }

  std::vector<double> values() const {
    const at::Tensor host = tensor.to(at::kCPU, at::kDouble);
    return {host.data_ptr<double>(), host.data_ptr<double>() + host.numel()};
  }

private:
  at::Tensor tensor;
};

} // namespace thcm::test
