#include "Tensor.h"
#include "Views.h"
