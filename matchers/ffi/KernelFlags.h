// The flags that each kernel of an ffi module was compiled with, and when.
#pragma once

#include "matchers/ffi/Kernels.h"

namespace thcm::ffi {

/// Fills in the module's compilations and lost flags.
void readKernelFlags(const Tree &tree, ArrayRef<Step> steps, Module &module);

/// The items of a Python list of the flags.
std::vector<std::string> pythonItems(ArrayRef<KernelFlag> flags);

} // namespace thcm::ffi
