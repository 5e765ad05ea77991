// Which files are generic, and the dtypes that each is included for.
#pragma once

#include "matchers/generic/Groups.h"
#include "matchers/generic/Names.h"

#include <deque>

namespace thcm::generic {

/// `#include "generic/Abs.cu"`, and the `#include "THCGenerateFloatTypes.h"` after it.
struct Instantiation {
  const SourceFile *by;
  const Include *generic, *generator;
};

struct GenericFile {
  const SourceFile *file;
  std::vector<Instantiation> instantiations;
  /// For a header that a generic file includes, and that has no preamble of its own: that file.
  GenericFile *parent = nullptr;
  Dtypes dtypes;
  /// Whether it is on THC's dtypes, and not on TH's.
  bool isCuda = true;
  /// Where it is first included.
  Location home;
  /// Its `#ifndef THC_GENERIC_FILE`.
  std::optional<Group> preamble;
  /// Why it cannot be ported.
  std::string obstacle;
  /// Whether a function in it is left to a person.
  bool isHeld = false;

  void block(const llvm::Twine &why) {
    if (obstacle.empty())
      obstacle = why.str();
  }
};

/// The dtypes of a header such as THCGenerateFloatTypes.h. Any other header has none.
Dtypes generatedBy(StringRef header);

std::deque<GenericFile> genericFiles(const RuleContext &context, const PastingMacros &macros);

} // namespace thcm::generic
