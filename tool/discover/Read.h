// Reads one file of a tree, within the limits.
#pragma once

#include "tool/discover/Listing.h"

#include <variant>

namespace thcm {

using ReadFile = std::variant<std::shared_ptr<const SourceFile>, Omission>;

Expected<ReadFile> readSource(StringRef root, const std::string &path);

/// The same, of bytes that are at hand.
ReadFile sourceOf(const std::string &path, std::string bytes);

} // namespace thcm
