// Runs calls on the device, over the reference THC. A process has at most one.
#pragma once

#include "../bridge/Call.h"
#include "Arena.h"
#include "Outcome.h"
#include "Reference.h"

namespace harness {

/// An entry, as one side has it.
struct Function {
  void *address = nullptr;
  /// Whether it is a `bridge::Function`, because the side takes at::Tensor.
  bool isBridged = false;
};

class Device final : thc_reference::Observer {
public:
  /// Throws if there is no device.
  Device();

  std::string name() const { return state->deviceProperties->name; }
  /// Throws if the call leaves the device unusable.
  Outcome run(const Case &call, Function function,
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
  bridge::Call describe(const Entry &entry, const std::vector<Value> &arguments, Value result);
  /// An operator's arguments, for which THC's structs have no form.
  bridge::Call layOut(const Case &call);
  bridge::Call invoke(const Case &call, Function function, const std::vector<Value> &arguments);
  void snapshot(const Entry &entry, const char *name, const bridge::Value &value);

  Arena arena;
  THCState *state;
  cudaStream_t sideStream = nullptr;
  Outcome outcome;
  /// The sites whose calls have begun and not yet ended.
  std::vector<int> open;
};

} // namespace harness
