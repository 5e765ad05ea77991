// Lets Thrust take its scratch memory from THC.
#pragma once

#include "THCGeneral.h"

class THCThrustAllocator {
public:
  using value_type = char;

  THCThrustAllocator(THCState *state) : state(state) {}

  char *allocate(ptrdiff_t bytes) {
    void *block = nullptr;
    THCudaCheck(THCudaMalloc(state, &block, bytes));
    return static_cast<char *>(block);
  }
  void deallocate(char *block, size_t) { THCudaCheck(THCudaFree(state, block)); }

private:
  THCState *state;
};
