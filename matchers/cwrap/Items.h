// The pieces of a file that a port can move or delete: its declarations, macros and includes, and
// what the uses of its own macros stand for.
#pragma once

#include "matchers/core/Declared.h"

#include "llvm/ADT/ArrayRef.h"

#include <deque>
#include <memory>

namespace thcm::cwrap {

struct Item;

struct Parameter {
  StringRef name;
  /// What stands before the name.
  StringRef type;

  bool isState() const { return type.contains("THCState"); }
  bool isTensor() const { return type.starts_with("THC") && type.contains("Tensor"); }
};

struct Definition {
  enum Kind { Function, Prototype, Type, Variable, Macro, Undef, Include, Other } kind;
  /// As `nameAt` gives it.
  std::string name;
  /// The item's file, or the item's expansion if it is the use of a macro.
  const SourceFile *code;
  size_t first, last;
  /// For a function, its name's first token, and the brackets before its parameters and its body.
  size_t nameToken = 0, open = 0, body = 0;
  std::vector<Parameter> parameters;
  const Item *item = nullptr;

  Range range() const { return code->span(first, last); }
  bool mentions(llvm::function_ref<bool(StringRef)> test) const;
  bool mentions(StringRef word) const;
};

struct Item {
  const SourceFile *file;
  Range range;
  /// If the item is the use of a macro that its file defines, what that becomes.
  std::unique_ptr<SourceFile> expansion;
  std::vector<Definition> definitions;
  bool inNamedNamespace = false;

  /// With the comment that stands directly above a declaration of several lines.
  Range withComment() const;
};

using Items = std::deque<Item>;

/// `outline` has the file's top-level declarations.
Items itemsOf(const SourceFile &file, llvm::ArrayRef<Declared> outline);

/// The name that starts at a word. Every spelling of a generic function gives the same one:
/// `THCudaIntTensor_neg` is "THCTensor_(neg)".
std::string nameAt(const SourceFile &file, size_t token);
/// Whether the word follows `.`, `->`, `Type::` or `THCTensor_(`, and so names nothing by itself.
bool isMember(const SourceFile &file, size_t token);

} // namespace thcm::cwrap
