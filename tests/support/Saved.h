// Files as people really save them.
#pragma once

#include "tests/support/Scratch.h"

namespace thcm::test {

/// With CRLF, no final newline, and a byte order mark where the language allows one.
std::string savedOnWindows(const std::string &path, const std::string &text);

/// With comments in Latin-1 and GBK, one of whose characters ends in the byte of a backslash.
std::string withForeignComments(const std::string &path, const std::string &text);

using Saver = decltype(&savedOnWindows);

Files saved(Saver save, Files files);

/// When a port removes a last line that has no line ending, that of the line before it stays.
Files withoutFinalNewlines(Files files);

} // namespace thcm::test
