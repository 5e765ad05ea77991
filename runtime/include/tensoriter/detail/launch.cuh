// Picks the kernel for an iteration and runs it: on the GPU, or thread by thread on the host.
#pragma once

#include "elementwise.cuh"
#include "rows.cuh"
#include "tiles.cuh"

namespace tensoriter::detail {

template <class Body>
int shared_bytes_of([[maybe_unused]] const Body &body) {
  if constexpr (Body::kUsesShared)
    return body.shared_bytes();
  else
    return 0;
}

#ifdef TENSORITER_ON_HOST

template <class Body, class Op, class... Ports>
void launch(cudaStream_t /*stream*/, const Body &body, const Op &op, const Ports &...ports) {
  alignas(kVectorBytes) char shared[Body::kUsesShared ? kMaxSharedBytes : 1] = {};
  for (uint32_t block = 0; block < body.blocks(); ++block) {
    if constexpr (Body::kUsesShared)
      for (uint32_t index = 0; index < Body::kBlockThreads; ++index)
        body.stage({block, index, shared});
    for (uint32_t index = 0; index < Body::kBlockThreads; ++index)
      body.run({block, index, shared}, op, ports...);
  }
}

#else

template <class Body, class Op, class... Ports>
TENSORITER_DEVICE void run_block(uint32_t block, const Body &body, const Op &op,
                                 const Ports &...ports) {
  Thread thread{block, threadIdx.x, nullptr};
  if constexpr (Body::kUsesShared) {
    extern __shared__ uint4 tensoriter_shared[];
    thread.shared = reinterpret_cast<char *>(tensoriter_shared);
    body.stage(thread);
    __syncthreads();
  }
  body.run(thread, op, ports...);
}

template <class Body, class Op, class... Ports>
__global__ void __launch_bounds__(Body::kBlockThreads)
    elementwise_kernel(const __grid_constant__ Body body, const Op op, const Ports... ports) {
  run_block(blockIdx.x, body, op, ports...);
}

template <class Body, class Op, class... Ports>
void launch(cudaStream_t stream, const Body &body, const Op &op, const Ports &...ports) {
  elementwise_kernel<Body, Op, Ports...>
      <<<body.blocks(), Body::kBlockThreads, shared_bytes_of(body), stream>>>(body, op, ports...);
}

#endif

/// Launches `op` over whichever kernel body it is given.
template <class Op>
struct Launcher {
  cudaStream_t stream;
  const Op &op;

  template <class Body, class... Ports>
  void operator()(const Body &body, const Ports &...ports) const {
    launch(stream, body, op, ports...);
  }
};

template <class... Ports>
using FlatFor = Flat<sizeof...(Ports), Shape<Ports...>::kVector, Shape<Ports...>::kFlatUnroll>;

/// Hands `launcher` the fastest body for each 32-bit piece of a non-empty iteration.
template <class Launch, class... Ports>
void dispatch(Iteration iteration, const Launch &launcher, const Ports &...ports) {
  iteration.simplify(Shape<Ports...>::kLead);
  iteration.split(kMaxLaunchElements, [&](const Iteration &piece) {
    if (FlatFor<Ports...>::suits(piece)) {
      launcher(FlatFor<Ports...>(piece), ports...);
    } else if (const int y = Tiles<Ports...>::find_y(piece); y != 0) {
      Iteration turned = piece;
      std::swap(turned.dims[1], turned.dims[y]);
      launcher(Tiles<Ports...>(turned), ports...);
    } else if (Rows<Ports...>::suits(piece)) {
      launcher(Rows<Ports...>(piece), ports...);
    } else {
      launcher(Strided<sizeof...(Ports)>(piece), ports...);
    }
  });
}

} // namespace tensoriter::detail
