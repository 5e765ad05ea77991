// Capture in a CUDA graph. It also shows every allocation, as a node, and forbids a wait.
#include "support.h"
#include "tensoriter/gpu_kernel.cuh"
#include "tensoriter/ops.h"

namespace tensoriter::testing {
namespace {

using GraphTest = DeviceTest;
using Floats = std::vector<float>;

class Graph {
public:
  template <class Work>
  Graph(cudaStream_t stream, const Work &work) : stream_(stream) {
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    work();
    check_cuda(cudaStreamEndCapture(stream, &graph_));
    check_cuda(cudaGraphInstantiate(&executable_, graph_));
  }
  Graph(const Graph &) = delete;
  Graph &operator=(const Graph &) = delete;
  ~Graph() {
    cudaGraphExecDestroy(executable_);
    cudaGraphDestroy(graph_);
  }

  void replay() const { check_cuda(cudaGraphLaunch(executable_, stream_)); }

  size_t largest_allocation() const {
    size_t count = 0;
    check_cuda(cudaGraphGetNodes(graph_, nullptr, &count));
    std::vector<cudaGraphNode_t> nodes(count);
    check_cuda(cudaGraphGetNodes(graph_, nodes.data(), &count));
    size_t largest = 0;
    for (cudaGraphNode_t node : nodes) {
      cudaGraphNodeType type{};
      check_cuda(cudaGraphNodeGetType(node, &type));
      cudaMemAllocNodeParams allocation{};
      if (type == cudaGraphNodeTypeMemAlloc)
        check_cuda(cudaGraphMemAllocNodeGetParams(node, &allocation));
      largest = std::max(largest, allocation.bytesize);
    }
    return largest;
  }

private:
  cudaStream_t stream_;
  cudaGraph_t graph_ = nullptr;
  cudaGraphExec_t executable_ = nullptr;
};

struct Increment {
  __device__ void operator()(float *value) const { ++*value; }
};

TEST_F(GraphTest, ElementwiseCallsAreCapturedAndAllocateNothing) {
  constexpr int64_t kSide = 100;
  const Buffer<float> a(Floats(kSide * kSide, 1));
  const Buffer<float> b(Floats(kSide * kSide));
  const Buffer<double> wide(kSide * kSide);
  const Graph graph(stream, [&] {
    apply(stream, inout<float>(a.view()), Increment());
    copy(stream, wide.view({kSide, kSide}), a.view({kSide, kSide}, {1, kSide}));
    neg(stream, wide.view(), wide.view());
    sub(stream, b.view(), a.view(), wide.view(), 2);
    div(stream, b.view(), b.view(), 2);
    deep_copy(stream, a.view(), b.view());
    write_row(stream, b.view({kSide, kSide}), -1, a.view({kSide}));
    lt(stream, b.view(), a.view(), 10);
  });
  EXPECT_EQ(graph.largest_allocation(), 0U);
  EXPECT_EQ(a.read()[0], 1) << "nothing ran outside the captured stream";
  graph.replay();
  graph.replay();
  EXPECT_EQ(a.read(), Floats(kSide * kSide, 6));
  EXPECT_EQ(b.read(), Floats(kSide * kSide, 1));
}

TEST_F(GraphTest, TilesAreCapturedAndAllocateNothing) {
  const Buffer<uint8_t> ones(std::vector<uint8_t>(kLargeDense.storage, 1));
  const Buffer<float> total{Floats(kLargeDense.storage)};
  const Graph graph(stream, [&] {
    add(stream, kLargeDense.view(total), kLargeDense.view(total), kLargeTransposed.view(ones));
  });
  EXPECT_EQ(graph.largest_allocation(), 0U);
  graph.replay();
  graph.replay();
  EXPECT_TRUE(same_bits(total.read(), Floats(kLargeDense.storage, 2)));
}

TEST_F(GraphTest, ASelfOverlappingOutputIsCapturedWithItsStandIn) {
  const Buffer<float> value{1};
  const Graph graph(stream,
                    [&] { apply(stream, inout<float>(value.view({500}, {0})), Increment()); });
  EXPECT_EQ(graph.largest_allocation(), 500 * sizeof(float));
  graph.replay();
  EXPECT_EQ(value.read(), Floats{2});
}

TEST_F(GraphTest, RowUpdatesAreCapturedAndTheirMemoryIsBounded) {
  const Buffer<float> y{0, 0};
  const Buffer<int32_t> last{-1};
  const Buffer<float> one{1};
  const auto add_ones = [&](int64_t count) {
    return Graph(stream, [&] {
      add_rows(stream, y.view(), last.view({count}, {0}), one.view({count}, {0}));
    });
  };
  EXPECT_LE(add_ones(8'000'000).largest_allocation(), size_t{6} << 20);
  const Graph overwrite(stream, [&] {
    update_rows(stream, y.view(), last.view({8'000'000}, {0}), one.view({8'000'000}, {0}));
  });
  EXPECT_LE(overwrite.largest_allocation(), size_t{6} << 20);
  overwrite.replay();
  const Graph graph = add_ones(100);
  graph.replay();
  graph.replay();
  EXPECT_EQ(y.read(), (Floats{0, 201}));
}

TEST_F(GraphTest, NonBlockingCopiesOfPinnedMemoryAreCaptured) {
  double *host = nullptr;
  check_cuda(cudaMallocHost(&host, 4 * sizeof(double)));
  const Buffer<float> device(2);
  const Graph graph(stream, [&] {
    copy(stream, device.view(), TensorView(host, DType::Double, kHost, {2}, {2}), true);
    copy(stream, TensorView(host + 1, DType::Double, kHost, {2}, {2}), device.view(), true);
  });
  std::copy_n(std::data({3.0, 0.0, 4.0, 0.0}), 4, host);
  graph.replay();
  check_cuda(cudaStreamSynchronize(stream));
  EXPECT_EQ(std::vector<double>(host, host + 4), (std::vector<double>{3, 3, 4, 4}));
  EXPECT_EQ(graph.largest_allocation(), 0U);
  cudaFreeHost(host);
}

// It cannot be captured, so this asks the default pool for its high-water mark.
TEST_F(GraphTest, EqualAllocatesNothingAfterItsFirstCall) {
  const Buffer<float> a(Floats(1 << 20, 1));
  const Buffer<double> b(std::vector<double>(1 << 20, 1));
  ASSERT_TRUE(equal(stream, a.view({1}), b.view({1})));
  cudaMemPool_t pool = nullptr;
  check_cuda(cudaDeviceGetDefaultMemPool(&pool, 0));
  uint64_t peak = 0;
  check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &peak));
  EXPECT_TRUE(equal(stream, a.view(), b.view()));
  check_cuda(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &peak));
  EXPECT_EQ(peak, 0U);
}

} // namespace
} // namespace tensoriter::testing
