#pragma once

#include "tool/support/Error.h"

namespace thcm {

/// `subject` is a rule, a family or a legacy symbol. If it is empty, all rules are listed.
Error explain(llvm::StringRef subject, llvm::raw_ostream &out);

} // namespace thcm
