// Atomic counters on the host.
#pragma once

#include "THGeneral.h"

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define TH_REFERENCE_ATOMICS(Suffix, T)                                                            \
  TH_API void THAtomicSet##Suffix(T volatile *counter, T value);                                   \
  TH_API T THAtomicGet##Suffix(T volatile *counter);                                               \
  TH_API T THAtomicAdd##Suffix(T volatile *counter, T value);                                      \
  TH_API int THAtomicCompareAndSwap##Suffix(T volatile *counter, T expected, T value);
// NOLINTEND(bugprone-macro-parentheses)
TH_REFERENCE_ATOMICS(, int)
TH_REFERENCE_ATOMICS(Long, long)
TH_REFERENCE_ATOMICS(Ptrdiff, ptrdiff_t)
#undef TH_REFERENCE_ATOMICS

TH_API void THAtomicIncrementRef(int volatile *count);
TH_API int THAtomicDecrementRef(int volatile *count);
