#pragma once

#include <ATen/ATen.h>

#define THHalf at::Half
