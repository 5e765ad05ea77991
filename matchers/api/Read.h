#pragma once

#include "matchers/api/Row.h"
#include "matchers/core/Yaml.h"

#include "llvm/Support/Error.h"

namespace thcm::api {

/// The rows of one file, or of just a `list` in it. The error for a bad row starts with its file
/// and line.
llvm::Expected<std::vector<Row>> readRows(const SourceFile &file, const Yaml *list = nullptr);

} // namespace thcm::api
