#pragma once

#include <optional>
#include <string>

namespace thcm::verification {

/// The name of the first CUDA device, if there is a driver and a device.
std::optional<std::string> firstGpu();

} // namespace thcm::verification
