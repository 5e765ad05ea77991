#pragma once

/// As TH's, these evaluate the chosen argument twice, and give `B` if either is a NaN.
#define ATEN_COMPAT_MIN(A, B) ((A) < (B) ? (A) : (B))
#define ATEN_COMPAT_MAX(A, B) ((A) > (B) ? (A) : (B))
