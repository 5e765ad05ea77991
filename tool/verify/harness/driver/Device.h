// Runs calls on the device, over the reference THC. A process has at most one.
#pragma once

#include "Arena.h"
#include "Outcome.h"
#include "Reference.h"

namespace harness {

class Device final : thc_reference::Observer {
public:
  /// Throws if there is no device.
  Device();

  std::string name() const { return state->deviceProperties->name; }
  /// Throws if the call leaves the device unusable.
  Outcome run(const Case &call, void *function,
              thc_reference::Order applyOrder = thc_reference::Order::Parallel);

  /// The code under test reports to these, through Hooks.cpp.
  void entering(int site);
  void launching(cudaStream_t stream);
  static Device *current;

private:
  void visited(const std::type_info &type, long elements) override;
  void raced() override { outcome.raced = true; }
  void accessing(const void *first, size_t bytes) override;

  std::vector<Value> materialize(const Case &call);
  Value invoke(const Entry &entry, void *function, const std::vector<Value> &arguments);
  void snapshot(const char *name, const DType &dtype, const void *tensor);

  Arena arena;
  THCState *state;
  cudaStream_t sideStream = nullptr;
  Outcome outcome;
  /// The sites whose calls have begun and not yet ended.
  std::vector<int> open;
};

} // namespace harness
