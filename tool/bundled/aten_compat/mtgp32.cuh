// cuRAND's Mersenne Twister states, one for each block of a kernel. PyTorch has only Philox.
#pragma once

#include <ATen/cuda/CUDAGeneratorImpl.h>
#include <c10/cuda/CUDAStream.h>

#include <curand_kernel.h>
#include <curand_mtgp32_host.h>
#include <curand_mtgp32dc_p_11213.h>

#include <map>
#include <mutex>

namespace aten_compat {

/// The current device's states. They are seeded from PyTorch's generator, and again whenever that
/// has been seeded or used since the last call, so torch.manual_seed makes a run repeat.
inline curandStateMtgp32 *mtgp32_states() {
  struct Twister {
    curandStateMtgp32 *states = nullptr;
    mtgp32_kernel_params *parameters = nullptr;
    std::pair<uint64_t, uint64_t> expected;
  };
  static std::mutex mutex;
  static std::map<c10::DeviceIndex, Twister> twisters;
  constexpr uint64_t kStep = 4;

  at::Generator generator = at::cuda::detail::getDefaultCUDAGenerator();
  const std::scoped_lock lock(mutex, generator.mutex());
  const auto [seed, offset] = generator.get<at::CUDAGeneratorImpl>()->philox_engine_inputs(kStep);
  Twister &twister = twisters[c10::cuda::current_device()];
  const bool is_new = twister.states == nullptr;
  if (is_new) {
    C10_CUDA_CHECK(cudaMalloc(&twister.parameters, sizeof(mtgp32_kernel_params)));
    TORCH_CHECK(curandMakeMTGP32Constants(mtgp32dc_params_fast_11213, twister.parameters) ==
                    CURAND_STATUS_SUCCESS,
                "cannot set up cuRAND's MTGP32");
    C10_CUDA_CHECK(cudaMalloc(&twister.states, CURAND_NUM_MTGP32_PARAMS * sizeof(*twister.states)));
  }
  if (is_new || twister.expected != std::pair(seed, offset)) {
    // A kernel may still be drawing from the states.
    c10::cuda::getCurrentCUDAStream().synchronize();
    // cuRAND adds a state's number to the seed, so two offsets must be further apart than that.
    TORCH_CHECK(curandMakeMTGP32KernelState(twister.states, mtgp32dc_params_fast_11213,
                                            twister.parameters, CURAND_NUM_MTGP32_PARAMS,
                                            seed + offset * CURAND_NUM_MTGP32_PARAMS) ==
                    CURAND_STATUS_SUCCESS,
                "cannot seed cuRAND's MTGP32");
  }
  twister.expected = {seed, offset + kStep};
  return twister.states;
}

} // namespace aten_compat
