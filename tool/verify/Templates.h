// Fills in the harness's Mustache templates.
#pragma once

#include "llvm/Support/JSON.h"

namespace thcm::verification {

constexpr llvm::StringRef HarnessResources = "tool/verify/harness";
constexpr llvm::StringRef TemplateSuffix = ".mustache";

/// `name` is that of the file to make, such as "table.cpp".
std::string render(llvm::StringRef name, llvm::json::Object data,
                   llvm::StringRef folder = HarnessResources);

/// `text` as a C++ string literal in ASCII, so that nothing from a tree becomes code.
std::string literal(llvm::StringRef text);

} // namespace thcm::verification
