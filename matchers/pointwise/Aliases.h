// Tells which expressions of one function stand for an operand of the apply call.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"

#include <optional>

namespace clang {
class Expr;
class Stmt;
class VarDecl;
} // namespace clang

namespace thcm::pointwise {

/// A set of operands, one bit each.
using Operands = unsigned;
/// Stands for whatever any other pointer leads to, which may be inside an operand's tensor.
constexpr Operands OtherMemory = 1U << 31;

enum class Form {
  /// The element itself, as an lvalue.
  Element,
  /// Its address.
  Pointer,
  /// A variable that holds its address.
  PointerVariable,
};

struct Alias {
  /// More than one where the choice is made at run time.
  Operands operands;
  Form form;
  /// Whether it is certainly all of one element.
  bool whole = true;
  bool isConst = false;
};

class Aliases {
public:
  /// Tracks a pointer or a reference that starts as `value`. Other variables cannot be tracked.
  bool bind(const clang::VarDecl &variable, Alias value);
  bool empty() const { return variables.empty(); }

  /// `expr` may be null.
  std::optional<Alias> of(const clang::Expr *expr) const;
  /// As `of`, but any pointer that is not to a local variable counts, as other memory.
  std::optional<Alias> ofArgument(const clang::Expr &expr) const;
  /// Whether `node` only gives `child` another form, as `*p` and `(x)` do.
  bool passesOn(const clang::Stmt &node, Alias child) const;

private:
  std::optional<Alias> derive(const clang::Expr &expr) const;
  std::optional<Alias> pointee(const clang::Expr &pointer) const;
  std::optional<Alias> either(llvm::ArrayRef<const clang::Expr *> choices) const;

  llvm::DenseMap<const clang::VarDecl *, Alias> variables;
};

} // namespace thcm::pointwise
