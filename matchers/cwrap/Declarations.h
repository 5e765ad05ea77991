// What .cwrap files, nn.yaml and native_functions.yaml declare.
#pragma once

#include "matchers/core/Dtypes.h"
#include "matchers/core/Tree.h"
#include "matchers/core/Yaml.h"

namespace thcm::cwrap {

class Library;

struct Argument {
  enum Kind {
    Tensor,
    /// A Scalar, converted to the element type or to the type that it accumulates in.
    Real,
    AccReal,
    /// An int64_t, a double or a bool.
    Plain,
  } kind = Tensor;
  std::string name;
  /// In C++: a plain argument's type, or a tensor's elements' if that does not follow the dispatch.
  std::string type;
  bool isOutput = false;
  /// A result becomes 0-dim if all of these tensors are.
  std::vector<std::string> zeroDimWith;
};

/// One generated CUDA wrapper. With outputs it has an `_out` form and an allocating one.
struct Option {
  /// "_th_and" or "_thnn_elu_forward".
  std::string wrapper;
  /// "THCTensor_(cbitand)" or "THNN_(ELU_updateOutput)".
  std::string function;
  Dtypes dtypes;
  std::vector<Argument> formals;
  /// What the function gets after its state: the names of formals, and literals.
  std::vector<std::string> actuals;
  /// The formals that are returned. With none, the function's own `bool` is.
  std::vector<std::string> results;
  /// The tensors that are broadcast together, or to the first one's shape.
  std::vector<std::string> broadcast;
  bool broadcastsInPlace = false;
  bool guardsDevice = true;
  /// What the wrapper does that a port cannot keep. Empty if there is nothing.
  std::string obstacle;

  const Argument *formal(StringRef name) const;
  bool hasOutputs() const;
  /// The input whose dtype and device the others must have.
  const Argument *dispatcher() const;
  bool isNn() const { return wrapper.starts_with("_thnn_"); }
};

/// A cwrap block, or an entry of nn.yaml.
struct Block {
  const SourceFile *file;
  Range extent;
  Yaml yaml;
  std::string name;
  /// Only those with a CUDA side.
  std::vector<Option> options;
  bool hasCpu = false;

  Range nameRange() const { return yaml.find("name")->range; }
};

/// An entry of native_functions.yaml.
struct NativeFunction {
  const SourceFile *file;
  Yaml yaml;

  StringRef name() const;
};

struct Declarations {
  std::vector<Block> blocks;
  std::vector<NativeFunction> natives;
  std::vector<Fault> faults;
};

Declarations readDeclarations(const Tree &tree, const Library &library);
void readNn(const SourceFile &file, const Tree &tree, const Library &library, Declarations &into);

/// An option's own value for `key`, or else its block's.
const Yaml *inherited(const Yaml &block, const Yaml &option, StringRef key);
std::vector<std::string> backendsOf(const Yaml &block, const Yaml &option);
/// A block with no `options` is its own only option.
ArrayRef<Yaml> optionsOf(const Yaml &block);
/// Fills in `zeroDimWith` from a `scalar_check`, which may be null.
void readScalarCheck(const Yaml *check, Option &option);

} // namespace thcm::cwrap
