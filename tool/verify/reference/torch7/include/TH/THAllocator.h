// The interface through which a host storage gets its memory.
#pragma once

#include "THGeneral.h"

// NOLINTNEXTLINE(modernize-use-using): C sources include this header.
typedef struct THAllocator {
  void *(*malloc)(void *context, ptrdiff_t bytes);
  void *(*realloc)(void *context, void *block, ptrdiff_t bytes);
  void (*free)(void *context, void *block);
} THAllocator;

TH_API THAllocator THDefaultAllocator;
