// THC as cutorch and PyTorch 0.3 had it (2015-2017): plain structs that need no PyTorch.
#pragma once

#include "TH.h"
#include "THCGeneral.h"
#include "THCBlas.h"
#include "THCStorage.h"
#include "THCTensor.h"
#include "THCTensorRandom.h"
