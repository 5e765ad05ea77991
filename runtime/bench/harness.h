// Checks one case, times it beside its peers, and prints one line of JSON.
#pragma once

#include "tensoriter/error.h"

#include <ATen/ATen.h>
#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>

namespace tensoriter::bench {

using Call = std::function<void()>;

struct Case {
  std::string group;
  std::string name;
  double floor;      // the least speed-up over PyTorch that is promised, or 0
  bool contiguous;   // large and contiguous, so held to the copy's bandwidth and CUB's speed
  int64_t bytes;     // read plus written
  at::Tensor result; // what each of the calls writes
  Call torch;
  Call ours;
  Call cub; // empty where it does not apply
};

/// Every contender starts from the same random bytes, and must leave what PyTorch leaves.
inline void check(const Case &test) {
  const at::Tensor before = test.result.clone();
  test.torch();
  const at::Tensor expected = test.result.clone();
  TORCH_CHECK(!at::equal(before, expected), test.name, ": the check could not fail");
  for (const Call &call : {test.ours, test.cub}) {
    if (!call)
      continue;
    test.result.copy_(before);
    call();
    TORCH_CHECK(at::equal(test.result, expected), test.name, ": a result differs from PyTorch's");
  }
}

/// The median of 30 calls, each followed by a device synchronisation, by the host's clock.
inline double microseconds(const Call &call) {
  constexpr int kWarmUps = 3;
  constexpr int kCalls = 30;
  std::vector<double> times;
  for (int i = -kWarmUps; i < kCalls; ++i) {
    const auto start = std::chrono::steady_clock::now();
    call();
    check_cuda(cudaDeviceSynchronize());
    const auto elapsed = std::chrono::steady_clock::now() - start;
    if (i >= 0)
      times.push_back(std::chrono::duration<double, std::micro>(elapsed).count());
  }
  std::sort(times.begin(), times.end());
  return (times[kCalls / 2 - 1] + times[kCalls / 2]) / 2;
}

inline void measure(const Case &test) {
  check(test);
  const at::Tensor from =
      at::randint(256, {test.bytes / 2}, at::device(at::kCUDA).dtype(at::kByte));
  const at::Tensor to = at::empty_like(from);
  const Call plain_copy = [&] {
    check_cuda(
        cudaMemcpyAsync(to.data_ptr(), from.data_ptr(), from.nbytes(), cudaMemcpyDeviceToDevice));
  };
  std::cout << R"({"group": ")" << test.group << R"(", "name": ")" << test.name << R"(", "floor": )"
            << test.floor << R"(, "contiguous": )" << std::boolalpha << test.contiguous
            << R"(, "torch": )" << microseconds(test.torch) << R"(, "ours": )"
            << microseconds(test.ours) << R"(, "cub": )" << (test.cub ? microseconds(test.cub) : 0)
            << R"(, "copy": )" << microseconds(plain_copy) << "}\n";
}

} // namespace tensoriter::bench
