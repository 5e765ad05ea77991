#pragma once

#include "llvm/Support/JSON.h"

namespace thcm {

/// Fills in a Mustache template.
std::string renderTemplate(llvm::StringRef text, llvm::json::Object data);

} // namespace thcm
