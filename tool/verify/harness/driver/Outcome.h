// What one side did with one call, and how two such records differ.
#pragma once

#include "Case.h"

#include <optional>
#include <set>

namespace harness {

/// A site, and the dtype that it worked in.
using Visit = std::pair<int, const DType *>;

struct Snapshot : TensorState {
  /// The parameter, or "the result".
  const char *name;
  const DType *dtype;
  /// The whole storage.
  std::vector<char> bytes;
  /// The first snapshot over the same storage, and in an operator the first of the same tensor.
  const char *owner, *identity;
  const void *handle;
};

struct Outcome {
  enum Ending {
    Returned,
    Raised,
    /// It needed something that the harness does not have.
    Unsupported,
    /// It reached outside the memory that it was given.
    Strayed,
  } ending = Returned;
  std::string message;
  /// Tells the places that raise errors apart.
  size_t raisedAt = 0;

  /// ATen words its errors in its own way, and counts references by itself.
  bool isOnAten = false;
  long double result = 0;
  std::vector<Snapshot> tensors;
  /// What cudaGetLastError() gave afterwards.
  cudaError_t pendingError = cudaSuccess;
  /// Kernels and transfers that were put on a stream other than THC's current one.
  int offStream = 0;

  /// Only the legacy side has probes, so only it fills these in.
  std::set<int> entered;
  std::set<Visit> worked;
  bool raced = false;
};

struct Mismatch {
  /// What differs, such as "output", and for an element its index.
  std::string subject, index;
  std::string legacy, ported;
};

std::optional<Mismatch> compare(const Outcome &legacy, const Outcome &ported);

} // namespace harness
