// Copies in which one tensor or both are on the host.
#include "Internal.h"

using namespace thc_reference;

namespace {

template <typename To, typename From>
void convert(THCState *toState, To *to, THCState *fromState, const From *from) {
  using Source = std::remove_pointer_t<decltype(from->storage->data)>;
  using Target = std::remove_pointer_t<decltype(to->storage->data)>;
  THArgCheck(countOf(viewOf(to)) == countOf(viewOf(from)), 2, "sizes do not match");
  const auto values = read<Source>(fromState, viewOf(from));
  write<Target>(toState, viewOf(to), {values.begin(), values.end()});
  waits(toState);
  waits(fromState);
}

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define DEFINE_PAIR(Host, Device, SourceType, SourceDevice)                                        \
  void Host##_copy##SourceType(Host *self, TH##SourceType##Tensor *source) {                       \
    convert(hostState, self, hostState, source);                                                   \
  }                                                                                                \
  void Device##_copy##SourceType(THCState *state, Device *self, TH##SourceType##Tensor *source) {  \
    convert(state, self, hostState, source);                                                       \
  }                                                                                                \
  void Host##_copyCuda##SourceType(THCState *state, Host *self, SourceDevice *source) {            \
    convert(hostState, self, state, source);                                                       \
  }
#define DEFINE_COPIES(Type, Host, Device)                                                          \
  DEFINE_PAIR(Host, Device, Byte, THCudaByteTensor)                                                \
  DEFINE_PAIR(Host, Device, Int, THCudaIntTensor)                                                  \
  DEFINE_PAIR(Host, Device, Long, THCudaLongTensor)                                                \
  DEFINE_PAIR(Host, Device, Float, THCudaTensor)                                                   \
  DEFINE_PAIR(Host, Device, Double, THCudaDoubleTensor)                                            \
  void Host##_copy(Host *self, Host *source) { Host##_copy##Type(self, source); }                  \
  void Host##_copyCuda(THCState *state, Host *self, Device *source) {                              \
    Host##_copyCuda##Type(state, self, source);                                                    \
  }                                                                                                \
  void Device##_copyCPU(THCState *state, Device *self, Host *source) {                             \
    Device##_copy##Type(state, self, source);                                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_COPIES(Byte, THByteTensor, THCudaByteTensor)
DEFINE_COPIES(Int, THIntTensor, THCudaIntTensor)
DEFINE_COPIES(Long, THLongTensor, THCudaLongTensor)
DEFINE_COPIES(Float, THFloatTensor, THCudaTensor)
DEFINE_COPIES(Double, THDoubleTensor, THCudaDoubleTensor)
