// What one file may cost. Each limit is far above what a real tree needs; see docs/limits.md.
#pragma once

namespace thcm::limits {

constexpr unsigned FileMebibytes = 32;
/// Of brackets, and of `#if` groups.
constexpr unsigned Nesting = 1024;
/// The default of --timeout.
constexpr unsigned ParseSeconds = 300;
constexpr unsigned ParseGibibytes = 8;

} // namespace thcm::limits
