#include "tool/verify/Gpu.h"

#include "tool/support/Files.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace thcm::verification {

std::optional<std::string> firstGpu() {
  // A static program cannot load the driver, so it asks the driver's own tool.
  const auto tool = llvm::sys::findProgramByName("nvidia-smi");
  const std::string visible = llvm::sys::Process::GetEnv("CUDA_VISIBLE_DEVICES").value_or("0");
  if (!tool || visible.empty())
    return std::nullopt;
  const auto name =
      llvm::expectedToOptional(outputOf({*tool, "--query-gpu=name", "--format=csv,noheader", "-i",
                                         llvm::StringRef(visible).split(',').first}));
  return name ? std::optional(llvm::StringRef(*name).trim().str()) : std::nullopt;
}

} // namespace thcm::verification
