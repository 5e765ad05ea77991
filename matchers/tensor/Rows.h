// How the API tables know the functions and fields of TH's tensors and storages.
#pragma once

#include "matchers/api/Porter.h"
#include "matchers/tensor/Names.h"

namespace thcm::tensor {

/// `use`, with what the legacy type says of its device and its elements.
api::Use withKind(api::Use use, Kind kind);

/// "THTensor_add" for "_add", whatever the tensor's dtype and device.
std::string symbolOf(Kind kind, const llvm::Twine &member);

} // namespace thcm::tensor
