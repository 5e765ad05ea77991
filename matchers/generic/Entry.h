// The functions through which other code reaches a generic function's template.
#pragma once

#include "matchers/generic/Program.h"

namespace thcm::generic {

/// A generic function's head as the earlier rules leave it, still on `real` and `accreal`.
struct Signature {
  /// What stands before the name, and the parameters in their parentheses.
  std::string result, parameters;
};

class Entry {
public:
  explicit Entry(const Entity &entity);

  /// Whether a function of the same name picks the template's dtype from a tensor.
  bool isDispatched() const { return !tensor.empty(); }
  /// Whether other units call the template itself, since a dispatch would not keep its types.
  bool exportsTemplate() const { return !isDispatched() || returnsElement; }
  /// What takes the place of `real` and `accreal` in the head of the dispatch.
  StringRef scalarType() const;
  /// "at::acc_type<real, true>".
  std::string accumulator(StringRef element) const;

  /// What another unit needs to call the function.
  std::string prototype(const Signature &signature) const;
  std::string dispatch(const Signature &signature, Finding &finding) const;
  std::string instantiation(const Signature &signature, const Dtype &dtype) const;
  /// The function under its old name for one dtype.
  std::string forwarder(const Signature &signature, const Dtype &dtype) const;

private:
  std::string head(const Signature &signature, StringRef name, StringRef real,
                   StringRef accreal) const;
  std::vector<std::string> arguments(const Signature &signature, bool areScalars) const;

  const Entity &entity;
  const Declaration &function;
  const Dtypes dtypes;
  /// The parameter whose dtype is dispatched on.
  StringRef tensor;
  bool returnsElement = false;
};

} // namespace thcm::generic
