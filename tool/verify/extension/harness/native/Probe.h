// Included before each file of the legacy side. A probe marks a statement that the port changes.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif
extern unsigned char thcm_hits[];
int thcm_add_device_hits(const void *symbol);
#ifdef __cplusplus
}
#endif

// THCM_DEVICE_PROBES is the number of probes, if one of them may be in device code.
#if defined(__CUDACC__) && defined(THCM_DEVICE_PROBES)
static __device__ unsigned char thcm_device_hits[THCM_DEVICE_PROBES];
static const int thcm_added = thcm_add_device_hits(&thcm_device_hits);
#endif

#if !defined(__CUDA_ARCH__)
#define THCM_PROBE(n) ((void)(thcm_hits[n] = 1))
#elif defined(THCM_DEVICE_PROBES)
#define THCM_PROBE(n) ((void)(thcm_device_hits[n] = 1))
#else
#define THCM_PROBE(n) ((void)0)
#endif
