#pragma once

#include <ATen/ATen.h>

namespace at {

struct NoNamesGuard {};

namespace namedinference {

inline bool are_names_equal(TensorImpl *a, TensorImpl *b) { return a->names == b->names; }
inline void propagate_names(TensorImpl *result, TensorImpl *from) { result->names = from->names; }

} // namespace namedinference
} // namespace at
