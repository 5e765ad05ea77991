// Follows the tensors of one function through its variables, and the pointers into them.
#pragma once

#include "matchers/core/Ast.h"
#include "matchers/tensor/Lifetimes.h"

#include <deque>

namespace thcm::tensor {

/// Variables that may hold the same tensor, or one lasting holder, or one temporary. A parameter
/// that is a plain pointer is an owner too, which stands for whatever it points into.
struct Owner {
  /// A reference that the function takes, with a `new` or a `retain`.
  struct Count {
    const clang::Expr *taken;
    const clang::Stmt *block;
    /// How many jumps and returns came before it.
    unsigned jumps, returns;
    /// The `free` that always gives it back, and whether a return lies between the two.
    const clang::CallExpr *givenBack = nullptr;
    bool mayReturnFirst = false;
    /// Whether it goes to a caller, or to a holder elsewhere.
    bool isHandedOn = false;
  };

  /// A lasting holder's declaration.
  const clang::ValueDecl *lasting = nullptr;
  /// How many blocks are open around its innermost variable.
  unsigned depth = 0;
  std::vector<Count> counts;
  /// Whether the last count is for the tensor that it holds now.
  bool isOpen = false;
  std::vector<const clang::CallExpr *> frees;
  /// The fewest loops around a variable that points into it, and the most around an assignment to
  /// it.
  unsigned borrowerLoops = UINT_MAX, assignedLoops = 0;
  /// What becomes of a pointer into it.
  bool isOutlived = false, isReturned = false, isStored = false;
  bool isAssigned = false, isHandedOn = false;
  /// Whether it is a parameter that the function returns, with no reference of its own.
  bool isPassedBack = false;
  /// Whether another tensor may have its storage, and whether it is given another storage: at any
  /// time, and after a pointer was taken.
  bool isShared = false, isRepointed = false, strandsPointer = false;

  bool hasBorrower() const { return isReturned || isStored || borrowerLoops != UINT_MAX; }

  bool lends() const {
    return isOutlived || isReturned || isStored || borrowerLoops < assignedLoops;
  }
};

struct Flow {
  std::deque<Owner> owners;
  /// One for each parameter. It is null for a number.
  std::vector<Owner *> parameters;
  /// Whether the caller has to free the tensor that the function returns.
  bool returnsNew = false;
  /// Each `retain` and `free`, and the owner of its tensor, which may be null.
  std::vector<std::pair<const clang::CallExpr *, Owner *>> countings;
  /// The lasting holders that it, or a function that it calls, gives another tensor.
  llvm::SetVector<const clang::ValueDecl *> replaced;
  /// Owners whose tensors may have one storage. The second may be a callee's.
  std::vector<std::pair<const Owner *, const Owner *>> sharings;
  std::vector<std::pair<HolderUse::Role, const clang::ValueDecl *>> uses;
};

/// Works out each function's flow once, also when a caller's depends on it.
class Flows {
public:
  /// Null if `function` has no body here, or while its own flow is being worked out.
  const Flow *of(const clang::FunctionDecl *function);

private:
  llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<Flow>> known;
};

} // namespace thcm::tensor
