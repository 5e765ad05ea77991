// NOLINTBEGIN(misc-definitions-in-headers): included once for each element type.
void THCTensor_(copy)(THCState *state, THCTensor *self, THCTensor *source) {
  if (self == source)
    visited<real>(0);
  else
    copy(state, self, source);
}

void THCTensor_(copyCuda)(THCState *state, THCTensor *self, THCTensor *source) {
  THCTensor_(copy)(state, self, source);
}

// NOLINTBEGIN(bugprone-macro-parentheses): Tensor is a type.
#define DEFINE_COPY(Type, Tensor)                                                                  \
  void THCTensor_(copyCuda##Type)(THCState * state, THCTensor * self, Tensor * source) {           \
    copy(state, self, source);                                                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)
THC_REFERENCE_EACH_TENSOR(DEFINE_COPY)
#undef DEFINE_COPY

void THCTensor_(copyIgnoringOverlaps)(THCState *state, THCTensor *self, THCTensor *source) {
  THC_pointwiseApply2(state, self, source, Convert<real, real>(), ReadOnly, ReadOnly);
}

int THCTensor_(equal)(THCState *state, THCTensor *a, THCTensor *b) {
  const bool comparable = THCTensor_(isSameSizeAs)(state, a, b);
  visited<real>(comparable ? THCTensor_(nElement)(state, a) : 0);
  thc_reference::waits(state);
  return comparable && thc_reference::read(state, a) == thc_reference::read(state, b);
}

void THCTensor_(neg)(THCState *state, THCTensor *out, THCTensor *in) {
  THCTensor_(resizeAs)(state, out, in);
  THArgCheck(THC_pointwiseApply2(state, out, in, Negate<real>()), 2, CUTORCH_DIM_WARNING);
  THCudaCheck(cudaGetLastError());
}
// NOLINTEND(misc-definitions-in-headers)
