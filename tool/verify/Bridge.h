// Lets the harness call a port whose tensors are at::Tensor. See harness/bridge for the other half.
#pragma once

#include "tool/verify/Targets.h"

namespace thcm::verification {

/// Whether `main` was on THC's tensor structs, and is compiled against PyTorch in the port.
bool isBridged(const Subject &subject, StringRef main);

/// The code to put at the end of such a unit.
std::string bridgesFor(const Subject &subject, const Targets &targets, StringRef main);

/// With no GPU, the port's tensors are on the CPU, and its checks have to expect that.
std::vector<Edit> hostDeviceFor(const SourceFile &file);

} // namespace thcm::verification
