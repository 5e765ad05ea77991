// One row of the API tables: an old name, where it meant what, and what to write for it.
// docs/tables.md describes the files that the rows are read from.
#pragma once

#include "matchers/core/Dtypes.h"

#include <functional>
#include <map>

namespace thcm::api {

/// The API that ported code is written against.
enum class Target {
  Aten,
  /// The ATen inside a PyTorch fork of 2019.
  Fork,
  /// PyTorch's stable ABI. Its rows have the names of today's ATen.
  Stable,
};

enum class Device { Cpu, Cuda };

/// What may differ after a port that is marked `review`.
enum class Caveat { None, Rounding, NotANumber, Random, Indices, Ties, Other };

/// Months, such as 201709 for September 2017. Both ends belong to it.
struct Period {
  unsigned since = 0, until = 999912;

  bool contains(unsigned month) const { return since <= month && month <= until; }
  bool overlaps(Period other) const { return since <= other.until && other.since <= until; }
  bool operator==(const Period &) const = default;
};

/// The type of a parameter or a result.
struct Type {
  /// What a port must know of it: a tensor or a storage is a `Handle`.
  enum Kind { Any, Handle, Pointer, Real, Accreal, Double, Integer } kind = Any;
  /// As the table has it: "out tensor", "dim", "storage?".
  std::string text;
};

/// What Clang must know of an argument for a row to apply.
struct Condition {
  enum Test { IsSameAs, IsNull, Equals, DiffersFrom, IsAtLeast } test;
  size_t slot;
  /// The other slot, or the constant.
  unsigned value = 0;
  /// As the table has it: "$1 == $0".
  std::string text;
};

struct Replacement {
  /// A new name, or an expression in which `$2` is an argument, `$2*` that and all after it, `$T`
  /// the element type, `$A` the type that elements are summed in, and `$D` the device.
  std::string code;
  std::vector<std::string> headers, libraries;
};

struct Row {
  /// "THCudaCheck", "THTensor_add" for that function of every tensor type, or "THCNumerics::lt".
  /// In a row of advice it may be a glob.
  std::string symbol;
  /// The rule that carries the row out. Empty for advice.
  std::string rule;
  /// Without the THCState.
  std::vector<Type> params;
  /// Whether more arguments may follow those.
  bool isVariadic = true;
  /// Whether a THCState came first, from 2015 on.
  bool takesState = false;
  std::optional<Type> returns;

  Period period;
  std::set<Device> devices = {Device::Cpu, Device::Cuda};
  Dtypes dtypes;
  std::optional<Condition> when;

  std::map<Target, Replacement> replacements;
  Caveat caveat = Caveat::None;
  /// The caveat in words.
  std::string note;
  /// The first PyTorch that has the new code, as `Baseline` counts. It is 0 if 1.13 has it.
  unsigned needsTorch = 0;
  /// What to write by hand. It completes "write ...".
  std::string advice;

  /// For the generated tests: legacy statements that use the name, if a plain call is no test of
  /// it, and the types of the operands that they are given.
  std::string example;
  std::vector<Type> given;
  bool isInKernel = false;
  /// Why the row cannot be run.
  std::string unrun;

  /// "tensors.yaml:12".
  std::string place;

  const Replacement *to(Target target = Target::Aten) const {
    auto found = replacements.find(target);
    return found == replacements.end() ? nullptr : &found->second;
  }
  /// Whether the code stands for a whole call, and not only for the name.
  bool replacesCall(Target target = Target::Aten) const {
    const StringRef code = to(target)->code;
    return code.contains("$0") || code.contains("$1") || (!isVariadic && code.contains('('));
  }
  /// Integers are not rounded, and have no NaN.
  bool hasCaveatFor(const Dtypes &used) const {
    const bool needsFloats = caveat == Caveat::Rounding || caveat == Caveat::NotANumber;
    return caveat != Caveat::None &&
           (!needsFloats || llvm::any_of(used, std::mem_fn(&Dtype::isFloating)));
  }
  bool takes(size_t count) const {
    return isVariadic ? count >= params.size() : count == params.size();
  }
};

} // namespace thcm::api
