// Picks the kernel for an iteration and runs it: on the GPU, or thread by thread on the host.
#pragma once

#include "cost.h"
#include "tiles.cuh"

namespace tensoriter::detail {

template <class Body>
int shared_bytes_of(const Body & /*body*/) {
  return 0;
}
template <int N>
int shared_bytes_of(const Tiles<N> &tiles) {
  return tiles.shared_bytes();
}

#ifdef TENSORITER_ON_HOST

template <class Body, class Op, class... Ports>
void launch(cudaStream_t /*stream*/, const Body &body, const Op &op, const Ports &...ports) {
  alignas(kVectorBytes) char shared[kMaxSharedBytes];
  for (uint32_t block = 0; block < body.blocks(); ++block) {
    memset(shared, kPoison, shared_bytes_of(body));
    for (uint32_t index = 0; index < Body::kBlockThreads; ++index)
      body.run({block, index, shared}, op, ports...);
  }
}

#else

template <class Body, class Op, class... Ports>
TENSORITER_DEVICE void run_block(uint32_t block, const Body &body, const Op &op,
                                 const Ports &...ports) {
  extern __shared__ uint4 tensoriter_shared[];
  body.run({block, threadIdx.x, reinterpret_cast<char *>(tensoriter_shared)}, op, ports...);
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
  constexpr int N = sizeof...(Ports);
  iteration.simplify(Shape<Ports...>::kLead);
  iteration.split(kMaxLaunchElements, [&](const Iteration &piece) {
    if (FlatFor<Ports...>::suits(piece))
      return launcher(FlatFor<Ports...>(piece), ports...);
    if (piece.numel() >= kMinTiledElements && piece.ndim <= kMaxTiledDims) {
      const Tiling tiling(piece, Shape<Ports...>::kReads, Shape<Ports...>::kWrites);
      const float strided = strided_cost(tiling, Shape<Ports...>::kCasts);
      if (is_worth_planning(tiling, strided)) {
        const Extents tile = tiling.choose();
        const Tiles<N> tiles(tiling, tile);
        if (tile_cost(tiles.instructions(), tiling.elements(tile)) < strided)
          return launcher(tiles, ports...);
      }
    }
    launcher(Strided<N>(piece), ports...);
  });
}

} // namespace tensoriter::detail
