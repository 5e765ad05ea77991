// Spells one module as the arguments of a cpp_extension builder.
#pragma once

#include "matchers/ffi/Module.h"

#include "llvm/Support/JSON.h"

namespace thcm::ffi {

/// What templates/build.py.mustache needs to know of a module. `finding` gains the renames that
/// this takes, and `notes` what the user should check. `base` names the script's folder.
llvm::json::Object describeExtension(const RuleContext &context, const Module &module,
                                     StringRef base, Finding &finding,
                                     std::vector<std::string> &notes);

} // namespace thcm::ffi
