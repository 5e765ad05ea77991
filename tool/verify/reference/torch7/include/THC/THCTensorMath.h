#pragma once

#include "THCTensor.h"
