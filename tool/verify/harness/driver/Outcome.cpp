#include "Outcome.h"

#include <cmath>
#include <iomanip>
#include <sstream>

namespace harness {
namespace {

std::string endingOf(const Outcome &outcome) {
  if (outcome.ending == Outcome::Returned)
    return "a normal return";
  return outcome.ending == Outcome::Raised ? "the error \"" + outcome.message + '"'
                                           : outcome.message;
}

/// Exact, so that two numbers are the same if their texts are.
std::string exactly(long double number) {
  std::ostringstream text;
  text << std::setprecision(21) << (std::isnan(number) ? NAN : number);
  return text.str();
}

Sizes coordinates(const Sizes &sizes, long index) {
  Sizes at(sizes.size());
  for (size_t d = sizes.size(); d-- > 0; index /= sizes[d])
    at[d] = index % sizes[d];
  return at;
}

std::optional<Mismatch> compareElements(const Snapshot &a, const Snapshot &b) {
  const DType &dtype = *a.dtype;
  const auto differs = [&](long offset) {
    return offset < a.storageSize &&
           !dtype.same(&a.bytes[offset * dtype.size], &b.bytes[offset * dtype.size]);
  };
  const auto at = [&](long offset, const std::string &subject, const Sizes &index) {
    return Mismatch{subject, print(index), dtype.print(&a.bytes[offset * dtype.size]),
                    dtype.print(&b.bytes[offset * dtype.size])};
  };
  for (long i = 0, count = countOf(a.size); i < count; ++i)
    if (differs(offsetOf(a, i)))
      return at(offsetOf(a, i), a.name, coordinates(a.size, i));
  for (long offset = 0; offset < a.storageSize; ++offset)
    if (differs(offset))
      return at(offset, std::string("outside ") + a.name + ", its storage", {offset});
  return std::nullopt;
}

std::optional<Mismatch> compareTensors(const Snapshot &a, const Snapshot &b, bool isOnAten) {
  const auto of = [&](const char *part) { return std::string(part) + " of " + a.name; };
  const auto numbers = [&](const char *part, long legacy, long ported) {
    return Mismatch{of(part), "", std::to_string(legacy), std::to_string(ported)};
  };
  const auto shape = [](const Snapshot &one) {
    return print(one.isZeroDim ? Sizes() : one.size) + (one.isNamed ? " with names" : "");
  };
  if (a.dtype != b.dtype)
    return Mismatch{of("the dtype"), "", a.dtype->name, b.dtype->name};
  if (a.size != b.size || a.isZeroDim != b.isZeroDim || a.isNamed != b.isNamed)
    return Mismatch{of("the shape"), "", shape(a), shape(b)};
  if (a.stride != b.stride)
    return Mismatch{of("the list of strides"), "", print(a.stride), print(b.stride)};
  if (a.owner != b.owner)
    return Mismatch{of("the storage"), "", std::string("that of ") + a.owner,
                    std::string("that of ") + b.owner};
  if (a.identity != b.identity)
    return Mismatch{of("the identity"), "", a.identity, b.identity};
  if (a.offset != b.offset)
    return numbers("the storage offset", a.offset, b.offset);
  if (a.storageSize != b.storageSize)
    return numbers("the storage size", a.storageSize, b.storageSize);
  if (a.refcount != b.refcount && !isOnAten)
    return numbers("the reference count", a.refcount, b.refcount);
  return a.bytes == b.bytes ? std::nullopt : compareElements(a, b);
}

} // namespace

std::optional<Mismatch> compare(const Outcome &legacy, const Outcome &ported) {
  if (legacy.ending != ported.ending || (legacy.message != ported.message && !ported.isOnAten))
    return Mismatch{"the outcome", "", endingOf(legacy), endingOf(ported)};
  if (ported.offStream > legacy.offStream)
    return Mismatch{"the number of launches off the current stream", "",
                    std::to_string(legacy.offStream), std::to_string(ported.offStream)};
  if (legacy.pendingError != ported.pendingError)
    return Mismatch{"the pending CUDA error", "", cudaGetErrorString(legacy.pendingError),
                    cudaGetErrorString(ported.pendingError)};
  if (exactly(legacy.result) != exactly(ported.result))
    return Mismatch{"the result", "", exactly(legacy.result), exactly(ported.result)};
  if (legacy.tensors.size() != ported.tensors.size()) {
    const bool legacyHasOne = legacy.tensors.size() > ported.tensors.size();
    return Mismatch{"the result", "", legacyHasOne ? "a tensor" : "null",
                    legacyHasOne ? "null" : "a tensor"};
  }
  for (size_t i = 0; i < legacy.tensors.size(); ++i)
    if (auto mismatch = compareTensors(legacy.tensors[i], ported.tensors[i], ported.isOnAten))
      return mismatch;
  return std::nullopt;
}

} // namespace harness
