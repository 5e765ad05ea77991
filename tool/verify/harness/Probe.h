// Included before every file of both sides.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/// The legacy side's copy calls this just before each site.
void thcm_probe(int site);
/// Ends the call as one that cannot be compared, because of `what` it does.
__attribute__((noreturn)) void thcm_unsupported(const char *what);

#ifdef __cplusplus
}
#endif
