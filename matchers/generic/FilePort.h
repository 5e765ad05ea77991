// The declarations of one generic file become templates.
#pragma once

#include "matchers/generic/Program.h"

namespace thcm::generic {

/// `earlier` has the other rules' edits of that file.
void portFile(RuleContext &context, const Program &program, const Part &part,
              ArrayRef<Edit> earlier);

/// Finishes a name whose last token is `last` with a first template argument.
void addArgument(Finding &finding, const SourceFile &file, size_t last, StringRef argument);

} // namespace thcm::generic
