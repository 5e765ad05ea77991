// Splits a file into its top-level declarations, from raw tokens. A bare checkout of PyTorch cannot
// be parsed, as its generated headers are missing, and a generic file has no one meaning.
#pragma once

#include "matchers/core/Syntax.h"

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
  /// For a function, its name's first token and the parenthesis before its parameters.
  size_t nameToken = 0, open = 0;
  const Item *item = nullptr;

  Range range() const { return code->span(first, last); }
  std::vector<Parameter> parameters() const;
  /// The brace that opens a function's body.
  size_t bodyToken() const;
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

Items itemsOf(const SourceFile &file);

/// The name that starts at a word. Every spelling of a generic function gives the same one:
/// `THCudaIntTensor_neg` is "THCTensor_(neg)".
std::string nameAt(const SourceFile &file, size_t token);
/// Whether the word follows `.`, `->`, `Type::` or `THCTensor_(`, and so names nothing by itself.
bool isMember(const SourceFile &file, size_t token);

} // namespace thcm::cwrap
