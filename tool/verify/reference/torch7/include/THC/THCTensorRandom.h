// The device's random number generators.
#pragma once

#include "THCTensor.h"

// NOLINTBEGIN(modernize-use-using): C sources include this header.
typedef struct Generator {
  struct curandStateMtgp32 *gen_states;
  struct mtgp32_kernel_params *kernel_params;
  int initf;
  unsigned long long initial_seed;
} Generator;

typedef struct THCRNGState {
  Generator *gen;
  Generator *current_gen;
  int num_devices;
} THCRNGState;
// NOLINTEND(modernize-use-using)

THC_API unsigned long long THCRandom_seed(THCState *state);
THC_API unsigned long long THCRandom_initialSeed(THCState *state);
THC_API void THCRandom_manualSeed(THCState *state, unsigned long long seed);
THC_API void THCRandom_manualSeedAll(THCState *state, unsigned long long seed);
THC_API struct curandStateMtgp32 *THCRandom_generatorStates(THCState *state);
