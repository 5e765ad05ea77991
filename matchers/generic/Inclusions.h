// A generic file that cannot become templates is still included once for each dtype.
#pragma once

#include "matchers/generic/Program.h"

namespace thcm::generic {

/// Whether `name` is one of the macros or headers that TH instantiated a file with.
bool isGenericMachinery(StringRef name);

/// Writes out what each Generate header did for the file. Returns false, and does nothing, if the
/// file needs more of TH than that.
bool includeForEachDtype(RuleContext &context, const Program &program, const GenericFile &generic);

} // namespace thcm::generic
