#pragma once

#include "tool/Port.h"

namespace thcm {

/// Says on stderr what the port left out, so that nothing is missed in silence.
void tellOmissions(const Port &port);

} // namespace thcm
