// THC's element types, and the `#if`s that choose between them in a generic file.
#pragma once

#include "matchers/core/Source.h"

#include "llvm/ADT/ArrayRef.h"

#include <set>

namespace thcm {

struct Dtype {
  /// "Half" and "at::Half".
  StringRef name, type;
  bool isFloating;

  /// "THC_REAL_IS_HALF".
  std::string macro() const { return "THC_REAL_IS_" + name.upper(); }
};

/// They all point into `allDtypes`, which gives them their order.
using Dtypes = std::set<const Dtype *>;

llvm::ArrayRef<Dtype> allDtypes();
const Dtype *findDtype(StringRef name);
/// `names` may hold cwrap's "all", "integral" and "floating_point".
Dtypes dtypesNamed(llvm::ArrayRef<std::string> names);
/// "float, double".
std::string typeList(const Dtypes &dtypes);

/// Whether `branch` is entered for `dtype`, if the dtype alone decides that for its whole group.
std::optional<bool> isTaken(const SourceFile &file, int branch, const Dtype &dtype);
/// Whether no dtype test hides `offset`.
bool isActive(const SourceFile &file, unsigned offset, const Dtype &dtype);
/// The text of `range`, without the dtype tests in it and without the code that they hide.
std::string textFor(const SourceFile &file, Range range, const Dtype &dtype);

} // namespace thcm
