// printf formatting for the messages of TORCH_CHECK, which only concatenates.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <string>

namespace aten_compat {

/// A message is cut at 2047 bytes, as TH's were.
inline std::string format(const char *pattern, ...) {
  char message[2048];
  va_list values;
  va_start(values, pattern);
  std::vsnprintf(message, sizeof message, pattern, values);
  va_end(values);
  return message;
}

} // namespace aten_compat
