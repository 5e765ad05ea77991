// One pass over two operands that stops at the first pair that differs.
#pragma once

#include "launch.cuh"

namespace tensoriter::detail {

/// Notes in a thread's own flag that `Same` rejected a pair.
template <class Same>
struct NoteDifference {
  bool *differs;

  template <class T>
  TENSORITER_DEVICE void operator()(T *a, T *b) const {
    *differs |= !Same()(*a, *b);
  }
};

#ifdef TENSORITER_ON_HOST

template <class Same>
class Search {
public:
  explicit Search(cudaStream_t /*stream*/) {}

  template <class Body, class... Ports>
  void operator()(const Body &body, const Ports &...ports) const {
    launch(nullptr, body, NoteDifference<Same>{&differs_}, ports...);
  }

  bool found_difference() const { return differs_; }

private:
  mutable bool differs_ = false;
};

#else

/// A search raises its signal by writing its own ticket, so nothing needs clearing between calls.
struct Signal {
  unsigned long long *on_device; // polled by the other blocks
  unsigned long long *on_host;   // mapped, so that the answer needs no copy
  unsigned long long ticket;
};

/// The grid is resident and loops: starting the blocks that a mismatch makes needless would take
/// longer than finding it.
template <class Same, class Body, class... Ports>
__global__ void __launch_bounds__(Body::kBlockThreads)
    search_kernel(const __grid_constant__ Body body, uint32_t blocks, Signal signal,
                  const Ports... ports) {
  for (uint32_t block = blockIdx.x; block < blocks; block += gridDim.x) {
    unsigned long long seen = 0;
    if (threadIdx.x == 0)
      seen = *static_cast<volatile unsigned long long *>(signal.on_device);
    bool differs = false;
    run_block(block, body, NoteDifference<Same>{&differs}, ports...);
    if (__syncthreads_or(differs || seen == signal.ticket) != 0) {
      if (threadIdx.x == 0 && atomicExch(signal.on_device, signal.ticket) != signal.ticket)
        *signal.on_host = signal.ticket;
      return;
    }
  }
}

/// The memory of one signal, lent to one call at a time and kept for the life of the process.
/// It is a page of its own because it is pinned.
struct alignas(4096) SignalSlot {
  unsigned long long answer = 0;
  Signal signal = {};
  int device = 0;
  int multiprocessors = 0;
  bool lent = true;
  SignalSlot *next = nullptr;

  /// The list only grows, so it needs no lock. Builtins spare every ported file the time that
  /// <atomic> or <mutex> takes to compile.
  static SignalSlot *borrow(int device) {
    for (SignalSlot *slot = __atomic_load_n(&all, __ATOMIC_ACQUIRE); slot != nullptr;
         slot = slot->next)
      if (slot->device == device && !__atomic_exchange_n(&slot->lent, true, __ATOMIC_ACQUIRE))
        return slot;
    auto *slot = new SignalSlot;
    slot->device = device;
    while (!__atomic_compare_exchange_n(&all, &slot->next, slot, true, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE)) {
    }
    return slot;
  }

  void hand_back() { __atomic_store_n(&lent, false, __ATOMIC_RELEASE); }

  /// Takes a new ticket. Allocates on first use, and again after cudaDeviceReset() unpinned it.
  bool arm(cudaStream_t stream) {
    ++signal.ticket;
    cudaPointerAttributes attributes{};
    if (cudaPointerGetAttributes(&attributes, this) != cudaSuccess)
      return false;
    return attributes.type == cudaMemoryTypeHost ||
           (cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device) ==
                cudaSuccess &&
            cudaMalloc(&signal.on_device, sizeof(answer)) == cudaSuccess &&
            cudaMemsetAsync(signal.on_device, 0, sizeof(answer), stream) == cudaSuccess &&
            cudaHostRegister(this, sizeof(*this), cudaHostRegisterMapped) == cudaSuccess &&
            cudaHostGetDevicePointer(&signal.on_host, &answer, 0) == cudaSuccess);
  }

private:
  static inline SignalSlot *all = nullptr;
};

/// A launcher for dispatch(), on the current device. Check take_error() after the answer.
template <class Same>
class Search {
public:
  explicit Search(cudaStream_t stream)
      : stream_(stream), slot_(SignalSlot::borrow(current_device())), armed_(slot_->arm(stream)) {}
  Search(const Search &) = delete;
  Search &operator=(const Search &) = delete;
  ~Search() { slot_->hand_back(); }

  template <class Body, class... Ports>
  void operator()(const Body &body, const Ports &...ports) const {
    if (!armed_)
      return;
    const auto resident =
        static_cast<uint32_t>(slot_->multiprocessors * (kSearchThreadsPerSm / Body::kBlockThreads));
    const uint32_t blocks = body.blocks();
    search_kernel<Same, Body, Ports...>
        <<<(blocks < resident ? blocks : resident), Body::kBlockThreads, shared_bytes_of(body),
           stream_>>>(body, blocks, slot_->signal, ports...);
  }

  /// Waits for the stream.
  bool found_difference() const {
    cudaStreamSynchronize(stream_);
    return slot_->answer == slot_->signal.ticket;
  }

private:
  cudaStream_t stream_;
  SignalSlot *slot_;
  bool armed_;
};

#endif

} // namespace tensoriter::detail
