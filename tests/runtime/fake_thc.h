// As much of THC as thc.cuh asks for. Its errors are exceptions.
#pragma once

#include "support.h"

struct ThcFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void fail_unless(bool condition, const std::string &message) {
  if (!condition)
    throw ThcFailure(message);
}

#define THArgCheck(condition, position, message) fail_unless(condition, message)
#define THError(message) fail_unless(false, message)
#define THCudaCheck(code) fail_unless((code) == cudaSuccess, "CUDA error")

struct THCState {
  cudaStream_t stream;
};
inline cudaStream_t THCState_getCurrentStream(THCState *state) { return state->stream; }
inline cudaStream_t THCState_getCurrentStreamOnDevice(THCState *state, int /*device*/) {
  return state->stream;
}

namespace tensoriter::testing {

/// The struct of 2015 to 2017, with the memory behind it.
template <class T>
struct OldTensor {
  struct Storage {
    T *data;
    int device;
  };

  OldTensor(const Placement &where, const std::vector<T> &values)
      : placement(where), buffer(values), own_storage{buffer.data(), 0} {}
  OldTensor(const Sizes &sizes, const Sizes &strides, const std::vector<T> &values)
      : OldTensor(Placement{sizes, strides}, values) {}
  OldTensor(std::initializer_list<T> values)
      : OldTensor({static_cast<int64_t>(values.size())}, {1}, values) {}

  Placement placement;
  Buffer<T> buffer;
  Storage own_storage;

  int64_t *size = placement.sizes.data();
  int64_t *stride = placement.strides.data();
  int nDimension = static_cast<int>(placement.sizes.size());
  Storage *storage = nDimension == 0 ? nullptr : &own_storage;
  int64_t storageOffset = placement.offset;
};

/// The typeless TensorImpl of 2018 and later.
struct NewTensor {
  TensorView view;

  int64_t dim() const { return view.ndim(); }
  int64_t size(int d) const { return view.sizes()[d]; }
  int64_t stride(int d) const { return view.strides()[d]; }
  void *data() const { return view.data(); }
  int64_t get_device() const { return view.device(); }
};

} // namespace tensoriter::testing
