// Reads and edits calls and statements in raw tokens.
// This works the same in a macro body and in an inactive branch, where there is no AST to ask.
#pragma once

#include "matchers/core/Finding.h"

#include "llvm/ADT/SmallVector.h"

#include <memory>

namespace thcm {

/// The lines that a port writes are kept within this many columns.
constexpr size_t LineLimit = 100;

/// A name where it is spelled. TH's `THCTensor_(copy)` is one name, "THCTensor_copy".
/// The header of an `#include` from outside the tree is a name too: "<THC/THC.h>".
struct Mention {
  const SourceFile *file;
  /// Its first and last tokens.
  size_t first, last;
  std::string name;

  Range range() const { return file->span(first, last); }
  Location where() const { return file->at(first); }
  StringRef spelling() const { return file->slice(range()); }
  /// A finding about this name, for a rule to fill in.
  Finding finding() const { return {.file = file->path, .range = range()}; }
};

/// The name that starts at a `raw_identifier` token.
Mention mentionAt(const SourceFile &file, size_t token);

struct Call {
  const SourceFile *file;
  /// With its qualifier and its template arguments.
  Range callee;
  llvm::SmallVector<Range> templateArgs, args;
  /// "lt" in `THCNumerics<T>::lt(a, b)`.
  StringRef member;
  /// The callee's first token, and the parentheses.
  size_t first, open, close;

  Range range() const { return file->span(first, close); }
  StringRef arg(size_t index) const { return file->slice(args[index]); }
  /// Where the AST's facts about the call are. Unlike the callee, no macro can paste it together.
  Location key() const { return file->at(close); }
  /// The bytes to delete to drop arguments [from, to), with one separator each.
  Range argsWithSeparators(size_t from, size_t to) const;
  /// Whether the call is a whole statement of a block, so that another can be put before it.
  bool isBlockStatement() const;
};

/// The call of `name`. There is none if no argument list follows, or if a directive splits it.
std::optional<Call> callOf(const Mention &name);

/// The comma-separated pieces between the bracket at `open` and its partner.
std::vector<Range> listAt(const SourceFile &file, size_t open);

/// A piece of code as a file of its own, so that it has tokens.
std::unique_ptr<SourceFile> lexed(std::string text);

/// If the `<` at `open` starts template arguments, the token that ends them.
std::optional<size_t> closingAngle(const SourceFile &file, size_t open);
/// How many template argument lists a token opens or, if negative, closes.
int angleStep(tok::TokenKind kind);
/// Whether `token` follows a `.` or a `->`.
bool isAccessed(const SourceFile &file, size_t token);

/// The token that closes the bracket at `open`.
std::optional<size_t> closing(const SourceFile &file, size_t open);
/// The token before `token` in the same macro body, or in the code around any directives.
std::optional<size_t> previous(const SourceFile &file, size_t token);
/// The first token of a name, with any `a::b::` before it.
size_t qualifierStart(const SourceFile &file, size_t name);

/// What starts a new line at `offset`: in a macro body the line needs a continuation.
std::string lineBreak(const SourceFile &file, unsigned offset);
/// The bytes to delete to remove `code`: its whole lines, if nothing else is on them.
Range withOwnLines(const SourceFile &file, Range code);

} // namespace thcm
