// Reference-counted device memory.
#pragma once

#include "THCGeneral.h"
#include "THStorage.h"

#define THCStorage TH_CONCAT_3(TH, CReal, Storage)
#define THCStorage_(NAME) TH_CONCAT_4(TH, CReal, Storage_, NAME)

#define THC_GENERIC_FILE "generic/THCStorage.h"
#include "THCGenerateAllTypes.h"
