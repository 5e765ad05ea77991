#pragma once

#include "tool/support/Error.h"

namespace thcm {

/// `subject` is a rule, a family, a legacy symbol, or the text of an error. If it is empty, all
/// rules are listed.
Error explain(llvm::StringRef subject, llvm::raw_ostream &out);

} // namespace thcm
