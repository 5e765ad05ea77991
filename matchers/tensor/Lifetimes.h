// TH counted references by hand, and an at::Tensor counts its variables. These facts show where the
// two would let a tensor go at different times.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::tensor {

/// At `Call::key` of a `retain` or a `free`.
struct Counting {
  static constexpr StringRef Kind = "tensor/counting";
  enum Holder {
    /// A variable of the function, or one that cannot be told.
    Local,
    /// A parameter that the function neither retains nor gives another tensor.
    Lent,
    /// A global, a static variable or a field.
    Lasting,
  } holder;
  /// Of a lasting holder.
  Symbol symbol;
  /// Whether a data pointer depends on this count, so that it must still be kept.
  bool isNeeded;
  /// Whether the call is all that an `if` holds, whose condition has no side effect.
  bool isGuarded;
  void fields(auto &visit) { visit(holder, symbol, isNeeded, isGuarded); }
};

/// At a new tensor that may never be freed, and whose data is used after its variable lets it go.
struct Leak {
  static constexpr StringRef Kind = "tensor/leak";
  unsigned end;
  /// The lasting holder that it is given to, if any. It leaks if that one lends and is never freed.
  Symbol holder;
  void fields(auto &visit) { visit(end, holder); }
};

/// At a function that does something with a lasting holder.
struct HolderUse {
  static constexpr StringRef Kind = "tensor/holder";
  enum Role {
    /// A pointer to its data may outlive the tensor that it holds now.
    Lends,
    /// Its tensor has another reference, so a `free` through it need not be the last.
    Shares,
    /// Its tensor reaches code that could take such a reference.
    Passes,
  } role;
  Symbol symbol;
  void fields(auto &visit) { visit(role, symbol); }
};

void observeLifetimes(const ParsedUnit &unit, Facts &facts);

} // namespace thcm::tensor
