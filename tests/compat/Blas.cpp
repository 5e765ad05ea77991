// aten_compat's BLAS against plain loops. Whole arrays are compared, so the gaps must stay too.
#include "Arrays.h"
#include "aten_compat/cpu_blas.h"
#include "aten_compat/cuda_blas.h"
#include "aten_compat/format.h"

#include <c10/cuda/CUDAGuard.h>
#include <c10/util/ScopeExit.h>

#include <cmath>

namespace thcm::test {
namespace {

namespace cpu = aten_compat::cpu;
namespace cuda = aten_compat::cuda;

constexpr Spacing Spacings[] = {Spacing::Tight, Spacing::Padded, Spacing::Degenerate};
constexpr int64_t Extents[] = {1, 2, 5};
constexpr char Flags[] = {'n', 'N', 't', 'T', 'c', 'C'};

/// With a beta of 0, the output starts as NaN.
Matrix output(int64_t rows, int64_t cols, Spacing spacing, double beta) {
  Matrix c('n', rows, cols, spacing);
  if (beta == 0)
    c.fill(NAN);
  return c;
}

/// Calls `check(m, n, spacing, beta)` for every kind of each.
void forEachShape(const auto &check) {
  for (int64_t m : Extents)
    for (int64_t n : Extents)
      for (Spacing spacing : Spacings)
        for (double beta : {0, -2}) {
          SCOPED_TRACE(c10::str(m, " x ", n, ", spacing ", int(spacing), ", beta ", beta));
          check(m, n, spacing, beta);
        }
}

template <typename T>
void checkGemm(at::Device device, const auto &gemm) {
  forEachShape([&](int64_t m, int64_t n, Spacing spacing, double beta) {
    for (int64_t k : {0, 1, 3})
      for (const char *trans : {"nn", "Nt", "TN", "cC"}) {
        const Matrix a(trans[0], m, k, spacing), b(trans[1], k, n, spacing);
        const Matrix c = output(m, n, spacing, beta);
        const Array<T> left(a, device), right(b, device), result(c, device);
        gemm(a.trans, b.trans, m, n, k, 3, left.data(), a.ld, right.data(), b.ld, beta,
             result.data(), c.ld);
        ASSERT_EQ(result.values(), product(3, a, b, beta, c).values) << trans << ", k " << k;
      }
  });
}

/// BLAS wants an increment above 0 here even for one element, and so did TH.
Spacing increments(Spacing spacing) {
  return spacing == Spacing::Degenerate ? Spacing::Tight : spacing;
}

template <typename T>
void checkGemv(at::Device device, const auto &gemv) {
  forEachShape([&](int64_t rows, int64_t cols, Spacing spacing, double beta) {
    for (char trans : Flags) {
      const Matrix a(trans, rows, cols, spacing), x = Matrix::vector(cols, increments(spacing));
      const Matrix y = output(1, rows, increments(spacing), beta);
      const Array<T> matrix(a, device), vector(x, device), result(y, device);
      gemv(trans, a.isTransposed ? cols : rows, a.isTransposed ? rows : cols, 3, matrix.data(),
           a.ld, vector.data(), x.ld, beta, result.data(), y.ld);
      ASSERT_EQ(result.values(), product(3, a, x.t(), beta, y.t()).values) << trans;
    }
  });
}

template <typename T>
void checkGer(at::Device device, const auto &ger) {
  forEachShape([&](int64_t m, int64_t n, Spacing spacing, double) {
    const Matrix x = Matrix::vector(m, increments(spacing)), y = Matrix::vector(n, Spacing::Padded);
    const Matrix a('n', m, n, spacing);
    const Array<T> column(x, device), row(y, device), result(a, device);
    ger(m, n, 3, column.data(), x.ld, row.data(), y.ld, result.data(), a.ld);
    ASSERT_EQ(result.values(), product(3, x.t(), y, 1, a).values);
  });
}

/// Calls `check(x, y, xs, ys)` on vectors of one length, and on their arrays.
template <typename T>
void forEachPair(at::Device device, const auto &check) {
  for (int64_t n : {0, 1, 5})
    for (Spacing first : Spacings)
      for (Spacing second : Spacings) {
        const Matrix x = Matrix::vector(n, first), y = Matrix::vector(n, second);
        SCOPED_TRACE(c10::str("n ", n, ", increments ", x.ld, " and ", y.ld));
        check(x, y, Array<T>(x, device), Array<T>(y, device));
      }
}

template <typename T>
void checkDot(at::Device device, const auto &dot) {
  forEachPair<T>(device, [&](const Matrix &x, const Matrix &y, const auto &xs, const auto &ys) {
    EXPECT_EQ(double(dot(x.cols, xs.data(), x.ld, ys.data(), y.ld)),
              product(1, x, y.t(), 0, output(1, 1, Spacing::Tight, 0)).at(0, 0));
  });
}

/// alpha * x + beta * y, in y's array.
std::vector<double> sum(double alpha, const Matrix &x, double beta, Matrix y) {
  for (int64_t i = 0; i < y.cols; ++i)
    y.at(0, i) = (alpha * x.at(0, i)) + (beta * y.at(0, i));
  return y.values;
}

template <typename T>
class CpuBlas : public testing::Test {};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(CpuBlas, Reals);

TYPED_TEST(CpuBlas, Gemm) { checkGemm<TypeParam>(at::kCPU, cpu::gemm<TypeParam>); }
TYPED_TEST(CpuBlas, Gemv) { checkGemv<TypeParam>(at::kCPU, cpu::gemv<TypeParam>); }
TYPED_TEST(CpuBlas, Ger) { checkGer<TypeParam>(at::kCPU, cpu::ger<TypeParam>); }
TYPED_TEST(CpuBlas, Dot) { checkDot<TypeParam>(at::kCPU, cpu::dot<TypeParam>); }

TYPED_TEST(CpuBlas, AxpyAndScal) {
  forEachPair<TypeParam>(at::kCPU,
                         [](const Matrix &x, const Matrix &y, const auto &xs, const auto &ys) {
                           cpu::axpy<TypeParam>(x.cols, 3, xs.data(), x.ld, ys.data(), y.ld);
                           EXPECT_EQ(ys.values(), sum(3, x, 1, y));
                           cpu::scal<TypeParam>(x.cols, -2, xs.data(), x.ld);
                           EXPECT_EQ(xs.values(), sum(0, x, -2, x));
                         });
}

TYPED_TEST(CpuBlas, SwapAndCopy) {
  forEachPair<TypeParam>(at::kCPU,
                         [](const Matrix &x, const Matrix &y, const auto &xs, const auto &ys) {
                           cpu::swap(x.cols, xs.data(), x.ld, ys.data(), y.ld);
                           EXPECT_EQ(xs.values(), sum(1, y, 0, x));
                           EXPECT_EQ(ys.values(), sum(1, x, 0, y));
                           cpu::copy(x.cols, xs.data(), x.ld, ys.data(), y.ld);
                           EXPECT_EQ(ys.values(), y.values);
                         });
}

TEST(Blas, RefusesAnUnknownTranspose) {
  float x = 1;
  EXPECT_THROW(cpu::gemm<float>('x', 'n', 1, 1, 1, 1, &x, 1, &x, 1, 0, &x, 1), c10::Error);
}

TEST(Format, ExpandsAndCutsAMessage) {
  EXPECT_EQ(aten_compat::format("%d%% of %s", 5, "%s"), "5% of %s");
  EXPECT_EQ(aten_compat::format("%3000d", 1).size(), 2047U);
}

class Cuda : public testing::Test {
protected:
  void SetUp() override {
    if (!at::cuda::is_available())
      GTEST_SKIP() << "no GPU";
  }
};

template <typename T>
class CudaBlas : public Cuda {};
TYPED_TEST_SUITE(CudaBlas, Reals);

TYPED_TEST(CudaBlas, Gemm) { checkGemm<TypeParam>(at::kCUDA, cuda::gemm<TypeParam>); }
TYPED_TEST(CudaBlas, Gemv) { checkGemv<TypeParam>(at::kCUDA, cuda::gemv<TypeParam>); }
TYPED_TEST(CudaBlas, Ger) { checkGer<TypeParam>(at::kCUDA, cuda::ger<TypeParam>); }
TYPED_TEST(CudaBlas, Dot) { checkDot<TypeParam>(at::kCUDA, cuda::dot<TypeParam>); }

/// Two products, each of whose operands lie in one array, a stride apart.
template <typename T>
void checkBatches(const auto &gemm) {
  forEachShape([&](int64_t m, int64_t n, Spacing spacing, double beta) {
    Matrix a('t', m, 3, spacing), b('n', 3, n, spacing), c = output(m, n, spacing, beta);
    const Matrix a2('t', m, 3, spacing), b2('n', 3, n, spacing), c2 = output(m, n, spacing, beta);
    const auto join = [](Matrix first, const Matrix &second) {
      first.values.insert(first.values.end(), second.values.begin(), second.values.end());
      return first;
    };
    const Array<T> left(join(a, a2), at::kCUDA), right(join(b, b2), at::kCUDA);
    const Array<T> result(join(c, c2), at::kCUDA);
    gemm('t', 'n', m, n, 3, 3, left.data(), a.ld, std::ssize(a.values), right.data(), b.ld,
         std::ssize(b.values), beta, result.data(), c.ld, std::ssize(c.values), 2);
    ASSERT_EQ(result.values(),
              join(product(3, a, b, beta, c), product(3, a2, b2, beta, c2)).values);
  });
}

TYPED_TEST(CudaBlas, GemmStridedBatched) {
  checkBatches<TypeParam>(cuda::gemm_strided_batched<TypeParam>);
}

TYPED_TEST(CudaBlas, GemmBatched) {
  using T = TypeParam;
  checkBatches<T>([](char transa, char transb, int64_t m, int64_t n, int64_t k, T alpha, T *a,
                     int64_t lda, int64_t stridea, T *b, int64_t ldb, int64_t strideb, T beta, T *c,
                     int64_t ldc, int64_t stridec, int64_t batches) {
    T *onHost[] = {a, a + stridea, b, b + strideb, c, c + stridec};
    const at::Tensor onDevice = at::from_blob(static_cast<void *>(onHost), {6}, at::kLong).cuda();
    T **pointers = static_cast<T **>(onDevice.data_ptr());
    cuda::gemm_batched<T>(transa, transb, m, n, k, alpha, pointers, lda, pointers + 2, ldb, beta,
                          pointers + 4, ldc, batches);
  });
}

TEST_F(Cuda, TakesHalf) {
  checkGemm<at::Half>(at::kCUDA, cuda::gemm<at::Half>);
  checkBatches<at::Half>(cuda::gemm_strided_batched<at::Half>);
  checkDot<at::Half>(at::kCUDA, cuda::dot<at::Half>);
}

TEST_F(Cuda, RefusesASizeOver32Bits) {
  EXPECT_THROW(cuda::dot<float>(int64_t{1} << 32, nullptr, 1, nullptr, 1), c10::Error);
}

/// c = a * b, for contiguous square tensors that commute.
void multiply(const at::Tensor &a, const at::Tensor &b, const at::Tensor &c) {
  const int64_t n = a.size(0);
  cuda::gemm<float>('n', 'n', n, n, n, 1, a.data_ptr<float>(), n, b.data_ptr<float>(), n, 0,
                    c.data_ptr<float>(), n);
}

TEST_F(Cuda, RunsOnTheCurrentStream) {
  const c10::cuda::CUDAStream stream = c10::cuda::getStreamFromPool();
  const c10::cuda::CUDAStreamGuard guard(stream);
  const at::Tensor ones = at::ones({8, 8}, at::kCUDA), c = at::empty_like(ones);
  multiply(ones, ones, c); // Allocates the stream's workspace, which a capture could not.
  c.zero_();

  // Only work on this stream is held back by its capture.
  cudaGraph_t graph = nullptr;
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), cudaSuccess);
  multiply(ones, ones, c);
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  c10::cuda::device_synchronize();
  size_t nodes = 0;
  EXPECT_EQ(cudaGraphGetNodes(graph, nullptr, &nodes), cudaSuccess);
  EXPECT_GT(nodes, 0U);
  EXPECT_EQ(c.count_nonzero().item<int64_t>(), 0);
  EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
}

TEST_F(Cuda, KeepsFullPrecisionWhenTf32IsAllowed) {
  if (at::cuda::getCurrentDeviceProperties()->major < 8)
    GTEST_SKIP() << "no TF32";
  at::globalContext().setAllowTF32CuBLAS(true);
  const auto restore = c10::make_scope_exit([] { at::globalContext().setAllowTF32CuBLAS(false); });
  const at::Tensor a = at::full({256, 256}, 1 + std::ldexp(1.0, -15), at::kCUDA);
  const at::Tensor identity = at::eye(256, at::kCUDA), c = at::empty_like(a);

  ASSERT_FALSE(at::mm(a, identity).equal(a)) << "TF32 should lose this bit";
  multiply(a, identity, c);
  EXPECT_TRUE(c.equal(a));
  EXPECT_FALSE(at::mm(a, identity).equal(a)) << "PyTorch's own products should keep TF32";
}

} // namespace
} // namespace thcm::test
