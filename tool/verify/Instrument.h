// The only changes that a harness makes to its copies of the sources. Every line keeps its number.
#pragma once

#include "tool/verify/Targets.h"

namespace thcm::verification {

/// Makes each site in `file` announce itself, which is how calls are attributed to sites.
std::vector<Edit> probesFor(const SourceFile &file, ArrayRef<Site> sites);

/// Lets a host compiler read `file`: a launch becomes a call, and a kernel ends the call under
/// test.
std::vector<Edit> kernelStubsFor(const SourceFile &file);

} // namespace thcm::verification
