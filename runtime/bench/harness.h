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
  double copy_floor; // the least share of the copy's bandwidth, or 0
  int64_t bytes;     // read plus written
  at::Tensor result; // what each of the calls writes
  Call torch;
  Call ours;
  Call cub; // empty where it does not apply
  bool exits_early = false;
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

/// Each contender's median over 30 calls by the host's clock, with a device synchronisation in
/// each. They take turns of ten calls, so that drift hits them alike. An empty contender gets 0.
inline std::vector<double> microseconds(const std::vector<Call> &contenders) {
  constexpr int kTurns = 3;
  constexpr int kWarmUps = 3;
  constexpr int kCallsPerTurn = 10;
  std::vector<std::vector<double>> times(contenders.size());
  for (size_t turn = 0; turn < kTurns * contenders.size(); ++turn) {
    const size_t i = turn % contenders.size();
    for (int call = -kWarmUps; contenders[i] && call < kCallsPerTurn; ++call) {
      const auto start = std::chrono::steady_clock::now();
      contenders[i]();
      check_cuda(cudaDeviceSynchronize());
      const auto elapsed = std::chrono::steady_clock::now() - start;
      if (call >= 0)
        times[i].push_back(std::chrono::duration<double, std::micro>(elapsed).count());
    }
  }
  std::vector<double> medians;
  for (std::vector<double> &own : times) {
    std::sort(own.begin(), own.end());
    medians.push_back(own.empty() ? 0 : (own[own.size() / 2 - 1] + own[own.size() / 2]) / 2);
  }
  return medians;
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
  const std::vector<double> times = microseconds({test.torch, test.ours, test.cub, plain_copy});
  std::cout << R"({"group": ")" << test.group << R"(", "name": ")" << test.name << R"(", "floor": )"
            << test.floor << R"(, "copy_floor": )" << test.copy_floor << R"(, "exits_early": )"
            << std::boolalpha << test.exits_early << R"(, "torch": )" << times[0] << R"(, "ours": )"
            << times[1] << R"(, "cub": )" << times[2] << R"(, "copy": )" << times[3] << "}\n";
}

} // namespace tensoriter::bench
