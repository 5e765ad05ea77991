// copy, equal and neg. Conversions run on the device, whose out-of-range results are its own.
#include "Internal.h"

namespace {

template <typename To, typename From>
struct Convert {
  __device__ void operator()(To *to, const From *from) const {
    *to = ScalarConvert<From, To>::to(*from);
  }
};

template <typename T>
struct Negate {
  __device__ void operator()(T *to, const T *from) const { *to = THCNumerics<T>::neg(*from); }
};

template <typename To, typename From>
void copy(THCState *state, To *to, From *from) {
  using namespace thc_reference;
  long count = TensorUtils<To>::getNumElements(state, to);
  THArgCheck(count == TensorUtils<From>::getNumElements(state, from), 2, "sizes do not match");
  Operand operands[] = {operand(to, ReadWrite), operand(from, ReadOnly)};
  // THC copies these as bytes, so the limit on dimensions does not hold for them.
  const long step = 1;
  if (std::is_same_v<To, From> && count > 0 && TensorUtils<To>::isContiguous(state, to) &&
      TensorUtils<From>::isContiguous(state, from))
    for (Operand &dense : operands)
      dense = {dense.data, dense.type, dense.elementSize, 1, &count, &step, dense.use};
  const bool done =
      applyAs<Element<To>, Element<From>>(state, Convert<Element<To>, Element<From>>(), operands);
  THArgCheck(done, 2, CUTORCH_DIM_WARNING);
  THCudaCheck(cudaGetLastError());
}

template <typename T>
void visited(long elements) {
  if (thc_reference::observer)
    thc_reference::observer->visited(typeid(T), elements);
}

} // namespace

#define THC_GENERIC_FILE "generic/Pointwise.h"
#include "THCGenerateAllTypes.h"
