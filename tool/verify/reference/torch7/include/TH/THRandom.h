// The host's random numbers.
#pragma once

#include "THGeneral.h"

// NOLINTNEXTLINE(modernize-use-using): C sources include this header.
typedef struct THGenerator THGenerator;

TH_API THGenerator *THGenerator_new(void);
TH_API void THGenerator_free(THGenerator *generator);
TH_API unsigned long THRandom_seed(THGenerator *generator);
TH_API void THRandom_manualSeed(THGenerator *generator, unsigned long seed);
TH_API unsigned long THRandom_random(THGenerator *generator);
TH_API double THRandom_uniform(THGenerator *generator, double low, double high);
TH_API double THRandom_normal(THGenerator *generator, double mean, double deviation);
TH_API int THRandom_bernoulli(THGenerator *generator, double probability);
