// Spells one module as the arguments of a cpp_extension builder.
#pragma once

#include "matchers/ffi/Module.h"

#include "llvm/Support/JSON.h"

namespace thcm::ffi {

/// A Python string literal.
std::string literal(const std::string &text);

/// What templates/build.py.mustache needs to know of a module. `finding` gains the renames that
/// this takes, and `notes` what the user should check.
llvm::json::Object describeExtension(const RuleContext &context, const Module &module,
                                     Finding &finding, std::vector<std::string> &notes);

} // namespace thcm::ffi
