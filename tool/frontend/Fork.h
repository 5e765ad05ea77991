// Reads a fork's sources over the reference ATen, since a bare checkout lacks the generated
// headers.
#pragma once

#include "matchers/core/Drafts.h"
#include "tool/frontend/Frontend.h"

namespace thcm {

/// Whether the reference has `header`, in the place of a fork's own.
bool isStoodInFor(StringRef header);

/// Adds `file` and the headers that it takes from the fork to `texts`, by their paths below `root`.
/// A header of ATen's that the reference lacks is left empty.
void copyForReference(const Tree &tree, StringRef root, const SourceFile &file,
                      std::map<std::string, std::string> &texts);

Expected<ParsedDrafts> parseDrafts(const Tree &tree, const Drafts &drafts, Frontend &frontend);

} // namespace thcm
