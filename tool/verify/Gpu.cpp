#include "tool/verify/Gpu.h"

#include "llvm/Support/DynamicLibrary.h"

#include <array>

namespace thcm::verification {

std::optional<std::string> firstGpu() {
  // The program must start where there is no driver, so it cannot link to it.
  auto driver = llvm::sys::DynamicLibrary::getPermanentLibrary("libcuda.so.1");
  auto *init = reinterpret_cast<int (*)(unsigned)>(driver.getAddressOfSymbol("cuInit"));
  auto *getName =
      reinterpret_cast<int (*)(char *, int, int)>(driver.getAddressOfSymbol("cuDeviceGetName"));
  std::array<char, 256> name{};
  if (!init || !getName || init(0) != 0 || getName(name.data(), name.size(), 0) != 0)
    return std::nullopt;
  return name.data();
}

} // namespace thcm::verification
