// Links the declarations to THC, operator by operator.
#pragma once

#include "matchers/build/Script.h"
#include "matchers/cwrap/Declarations.h"
#include "matchers/cwrap/Library.h"

#include "llvm/Support/Error.h"

namespace thcm::cwrap {

struct Operator {
  /// "and" for the blocks _th_and and _th_iand_.
  std::string name;
  std::vector<const Block *> blocks;
  /// Those of all its blocks.
  std::vector<Option> options;
  Reach reach;
  /// `copy` has no block. This is the template that all of THC's device copies end in.
  const Definition *copier = nullptr;

  /// "MaskedFillOp", for its new files.
  std::string stem() const;
  bool hasCuda() const { return copier || !options.empty(); }
};

/// A tree that has THC and the declarations of its operators.
class Framework {
public:
  Framework(const Tree &tree, const DeclarationIndex &declared);
  Framework(const Framework &) = delete;

  static bool isIn(const Tree &tree);

  const Tree &tree;
  const DeclarationIndex &declared;
  const Library library;
  const Declarations declarations;
  /// In the order of their new files.
  std::vector<Operator> operators;

  /// The operator that a user means by `name`, which may also be a block's or a wrapper's.
  const Operator *find(StringRef name) const;
  /// `op`'s new file with this extension.
  std::string pathFor(const Operator &op, StringRef extension) const;
  /// What a CMake file says. It is read once, for all operators.
  const build::Script &scriptOf(const SourceFile &cmake) const;
  /// Whether some file has `word`, which tells the eras apart.
  bool has(StringRef word) const;
  /// Whether the wrappers of nn.yaml refuse named tensors.
  bool rejectsNames() const { return has("not yet supported with named tensors"); }
  /// Whether wrappers make a result 0-dim after THC has given it one dimension.
  bool squeezesScalars() const { return has("scalar_check"); }

private:
  mutable llvm::StringMap<bool> words;
  mutable std::map<const SourceFile *, build::Script> scripts;
};

/// Empty findings at a block's name, and where an operator's outcome is reported.
Finding findingAt(const Block &block);
Finding findingFor(const Operator &op);

/// The function that takes the place of a wrapper: "cuda_exp_out" for "_th_exp_out".
std::string nativeName(StringRef wrapper);
/// What sort of work makes `op` more than pointwise, such as "a reduction". Empty if none shows.
std::string kindOfWork(const Operator &op);

/// Why an operator is not ported.
inline llvm::Error obstacle(const llvm::Twine &why) { return llvm::createStringError(why); }

} // namespace thcm::cwrap
