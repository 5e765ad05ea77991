// TH as Torch7 and PyTorch 0.3 had it: tensors on the host, as plain structs.
#pragma once

#include "THGeneral.h"
#include "THAtomic.h"
#include "THBlas.h"
#include "THMath.h"
#include "THRandom.h"
#include "THStorage.h"
#include "THTensor.h"
