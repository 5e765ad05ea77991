// ATen's TensorArg, and the checks that take one.
#pragma once

#include "aten.h"

// As PyTorch's own stable classes are.
#pragma GCC visibility push(hidden)
namespace aten {

/// The name of the function that checks its arguments.
using CheckedFrom = const char *;

struct TensorArg {
  TensorArg(const Tensor &tensor, const char *name, int pos)
      : tensor(tensor), name(name), pos(pos) {}
  TensorArg(Tensor &&, const char *, int) = delete;

  const Tensor *operator->() const { return &tensor; }
  const Tensor &operator*() const { return tensor; }
  friend std::ostream &operator<<(std::ostream &out, const TensorArg &arg) {
    return out << "argument #" << arg.pos << " '" << arg.name << "'";
  }

  const Tensor &tensor;
  const char *name;
  int pos;
};

using TensorArgs = torch::headeronly::HeaderOnlyArrayRef<TensorArg>;

inline void checkDefined(CheckedFrom c, const TensorArg &t) {
  STD_TORCH_CHECK(t->defined(), c, ": ", t, " is undefined");
}

inline void checkContiguous(CheckedFrom c, const TensorArg &t) {
  STD_TORCH_CHECK(t->is_contiguous(), c, ": ", t, " is not contiguous");
}

inline void checkScalarType(CheckedFrom c, const TensorArg &t, ScalarType dtype) {
  STD_TORCH_CHECK(t->scalar_type() == dtype, c, ": ", t, " is ", t->scalar_type(), ", not ", dtype);
}

inline void checkDim(CheckedFrom c, const TensorArg &t, int64_t dims) {
  STD_TORCH_CHECK(t->dim() == dims, c, ": ", t, " has ", t->dim(), " dimensions, not ", dims);
}

inline void checkDimRange(CheckedFrom c, const TensorArg &t, int64_t first, int64_t end) {
  STD_TORCH_CHECK(first <= t->dim() && t->dim() < end, c, ": ", t, " has ", t->dim(),
                  " dimensions, not ", first, " to ", end - 1);
}

inline void checkSize(CheckedFrom c, const TensorArg &t, IntArrayRef sizes) {
  STD_TORCH_CHECK(t->sizes().equals(sizes), c, ": ", t, " has the sizes ", t->sizes(), ", not ",
                  sizes);
}

inline void checkSize(CheckedFrom c, const TensorArg &t, int64_t dim, int64_t size) {
  STD_TORCH_CHECK(t->size(dim) == size, c, ": ", t, " has the size ", t->size(dim),
                  " in dimension ", dim, ", not ", size);
}

inline void checkSameSize(CheckedFrom c, const TensorArg &a, const TensorArg &b) {
  STD_TORCH_CHECK(a->sizes().equals(b->sizes()), c, ": ", a, " has the sizes ", a->sizes(),
                  ", and ", b, " has ", b->sizes());
}

inline void checkSameType(CheckedFrom c, const TensorArg &a, const TensorArg &b) {
  STD_TORCH_CHECK(aten::type(*a) == aten::type(*b), c, ": ", a, " is ", aten::type(*a), ", and ", b,
                  " is ", aten::type(*b));
}

inline void checkSameGPU(CheckedFrom c, const TensorArg &a, const TensorArg &b) {
  STD_TORCH_CHECK(!a->is_cpu() && a->device() == b->device(), c, ": ", a, " is on ", a->device(),
                  " and ", b, " on ", b->device(), ", but they must be on one GPU");
}

inline void checkAllDefined(CheckedFrom c, TensorArgs all) {
  for (const TensorArg &t : all)
    checkDefined(c, t);
}

inline void checkAllContiguous(CheckedFrom c, TensorArgs all) {
  for (const TensorArg &t : all)
    if (t->defined())
      checkContiguous(c, t);
}

/// An undefined tensor is passed over.
template <void (*Check)(CheckedFrom, const TensorArg &, const TensorArg &)>
void checkAgainstFirst(CheckedFrom c, TensorArgs all) {
  const TensorArg *first = nullptr;
  for (const TensorArg &t : all) {
    if (t->defined() && first)
      Check(c, *first, t);
    else if (t->defined())
      first = &t;
  }
}

inline void checkAllSameSize(CheckedFrom c, TensorArgs all) {
  checkAgainstFirst<checkSameSize>(c, all);
}

inline void checkAllSameType(CheckedFrom c, TensorArgs all) {
  checkAgainstFirst<checkSameType>(c, all);
}

inline void checkAllSameGPU(CheckedFrom c, TensorArgs all) {
  checkAgainstFirst<checkSameGPU>(c, all);
}

} // namespace aten
#pragma GCC visibility pop
