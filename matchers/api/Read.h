#pragma once

#include "matchers/api/Row.h"

#include "llvm/Support/Error.h"

namespace thcm::api {

/// The rows of one file. The error for a bad row starts with its file and line.
llvm::Expected<std::vector<Row>> readRows(const SourceFile &file);

} // namespace thcm::api
