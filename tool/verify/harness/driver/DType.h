// The element types of THC's tensors, and tensors whose type is known only at run time.
#pragma once

#include <string>
#include <typeinfo>
#include <vector>

struct THCState;

namespace harness {

/// A THC tensor's fields. The offset, strides and storage size count elements.
struct Geometry {
  std::vector<long> size, stride;
  long offset = 0;
  long storageSize = 0;
};

struct TensorState : Geometry {
  /// The storage's first element, on the device.
  char *storage = nullptr;
  int refcount = 0;
  /// Only an operator's tensors are either. One with no dimension has the size [1] here.
  bool isZeroDim = false, isNamed = false;
};

struct DType {
  const char *name;
  size_t size;
  bool floating;
  const std::type_info &element, &tensorPointer;

  /// Integers wrap, as a C cast from long does.
  void (*store)(void *element, long double value);
  long double (*load)(const void *element);
  /// Values at the edges of the type, and for floating types beyond them.
  std::vector<long double> extremes;

  /// A tensor over a new storage, or over that of `sharing` if it is not null. These three are null
  /// for bool and bfloat16, which only operators take.
  void *(*newTensor)(THCState *state, Geometry geometry, void *sharing);
  TensorState (*stateOf)(const void *tensor);
  void (*destroy)(THCState *state, void *tensor);

  /// Bit for bit, except that any NaN matches any other.
  bool same(const void *a, const void *b) const;
  /// The value, with its bits if it is floating.
  std::string print(const void *element) const;
};

const std::vector<DType> &dtypes();
/// The dtype with this element type or tensor pointer type, or null.
const DType *dtypeOf(const std::type_info &type);
const DType *dtypeNamed(const std::string &name);

} // namespace harness
