// Errors, allocation and token pasting: what every TH and THC header starts from.
#pragma once

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __cplusplus
#define TH_EXTERNC extern "C"
#else
#define TH_EXTERNC extern
#endif
#define TH_API TH_EXTERNC

// Lua counts from 1; PyTorch builds define this as 0.
#ifndef TH_INDEX_BASE
#define TH_INDEX_BASE 1
#endif

// The element of a CharTensor, which became int8_t in late 2017.
#ifndef TH_REFERENCE_CHAR
#define TH_REFERENCE_CHAR char
#endif

#define TH_CONCAT_2_EXPAND(a, b) a##b
#define TH_CONCAT_3_EXPAND(a, b, c) a##b##c
#define TH_CONCAT_4_EXPAND(a, b, c, d) a##b##c##d
#define TH_CONCAT_2(a, b) TH_CONCAT_2_EXPAND(a, b)
#define TH_CONCAT_3(a, b, c) TH_CONCAT_3_EXPAND(a, b, c)
#define TH_CONCAT_4(a, b, c, d) TH_CONCAT_4_EXPAND(a, b, c, d)
#define TH_CONCAT_STRING_2_EXPAND(a, b) #a #b
#define TH_CONCAT_STRING_3_EXPAND(a, b, c) #a #b #c
#define TH_CONCAT_STRING_4_EXPAND(a, b, c, d) #a #b #c #d
#define TH_CONCAT_STRING_2(a, b) TH_CONCAT_STRING_2_EXPAND(a, b)
#define TH_CONCAT_STRING_3(a, b, c) TH_CONCAT_STRING_3_EXPAND(a, b, c)
#define TH_CONCAT_STRING_4(a, b, c, d) TH_CONCAT_STRING_4_EXPAND(a, b, c, d)

#define THMin(a, b) ((a) < (b) ? (a) : (b))
#define THMax(a, b) ((a) > (b) ? (a) : (b))

// NOLINTBEGIN(modernize-use-using): C sources include this header.
#define TH_DESC_BUFF_LEN 64
typedef struct THDescBuff {
  char str[TH_DESC_BUFF_LEN];
} THDescBuff;
// NOLINTEND(modernize-use-using)

// NOLINTBEGIN(bugprone-reserved-identifier): these are TH's names.
TH_API void _THError(const char *file, int line, const char *format, ...);
TH_API void _THArgCheck(const char *file, int line, int condition, int position, const char *format,
                        ...);
TH_API void _THAssertionFailed(const char *file, int line, const char *expression,
                               const char *format, ...);
// NOLINTEND(bugprone-reserved-identifier)

#define THError(...) _THError(__FILE__, __LINE__, __VA_ARGS__)
#define THArgCheck(...)                                                                            \
  do {                                                                                             \
    _THArgCheck(__FILE__, __LINE__, __VA_ARGS__);                                                  \
  } while (0)
#define THAssertMsg(condition, ...)                                                                \
  do {                                                                                             \
    if (!(condition))                                                                              \
      _THAssertionFailed(__FILE__, __LINE__, #condition, __VA_ARGS__);                             \
  } while (0)
#define THAssert(condition)                                                                        \
  do {                                                                                             \
    if (!(condition))                                                                              \
      _THAssertionFailed(__FILE__, __LINE__, #condition, "");                                      \
  } while (0)
#define THCleanup(...) __VA_ARGS__
#define THArgCheckWithCleanup(condition, cleanup, ...)                                             \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      cleanup _THArgCheck(__FILE__, __LINE__, 0, __VA_ARGS__);                                     \
    }                                                                                              \
  } while (0)

TH_API void *THAlloc(ptrdiff_t bytes);
TH_API void *THRealloc(void *block, ptrdiff_t bytes);
TH_API void THFree(void *block);
TH_API double THLog1p(double x);
TH_API void THSetNumThreads(int count);
TH_API int THGetNumThreads(void);
TH_API int THGetNumCores(void);
