// The arguments that both sides are called with.
#pragma once

#include "Table.h"

namespace harness {

struct Dtype {
  const char *name;
  at::ScalarType type;
  bool isFloating;
  /// Numbers that the type holds, the ends of its range among them.
  std::vector<long double> ordinary, extreme;
  void (*store)(char *element, long double value);
  long double (*load)(const char *element);
};

const std::vector<Dtype> &dtypes();
const Dtype &dtypeOf(at::ScalarType type);

enum class Layout { Contiguous, Transposed, Sliced, Misaligned, Expanded };

struct Shape {
  at::IntArrayRef sizes;
  Layout layout = Layout::Contiguous;
};

enum class Twist {
  None,
  Extremes,
  EqualInputs,
  EqualExtremes,
  LastElementDiffers,
  OutputIsFirstInput,
  OutputIsLastInput,
  OneInputTwice,
  NamedInput,
  WrongDtype,
};

struct Case {
  const char *name;
  /// Of the first input, of the other inputs, and of the outputs.
  Shape first, others, outputs = {{0}};
  Twist twist = Twist::None;
};

const std::vector<Case> &cases();
/// The same arguments each time. `seed` picks the values.
Values argumentsFor(const Wrapper &wrapper, const Dtype &dtype, const Case &call, unsigned seed);

} // namespace harness
