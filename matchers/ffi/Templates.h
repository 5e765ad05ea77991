// The files that the ffi rules write. Their templates are in templates/.
#pragma once

#include "llvm/Support/JSON.h"

namespace thcm::ffi {

std::string renderBindings(llvm::json::Object data);
/// The two halves of a build script.
std::string renderImports(llvm::json::Object data);
std::string renderBuildScript(llvm::json::Object data);

} // namespace thcm::ffi
