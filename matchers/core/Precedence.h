// How tightly an expression binds, and how tightly its place needs it to.
#pragma once

#include "matchers/core/Source.h"

namespace thcm {

/// From the loosest to the tightest.
enum class Precedence {
  Comma,
  Assignment,
  Conditional,
  LogicalOr,
  LogicalAnd,
  BitOr,
  BitXor,
  BitAnd,
  Equality,
  Relational,
  Shift,
  Additive,
  Multiplicative,
  /// Unary, and starting with a sign, which would fuse with another before it.
  Signed,
  Unary,
  Postfix,
};

/// That of a binary operator, or of `?`.
std::optional<Precedence> precedenceOfOperator(StringRef symbol);

/// That of the tokens in `expression`, if none of them is a macro.
Precedence precedenceOfTokens(const SourceFile &file, Range expression);

/// What the tokens on both sides of `expression` need of it. The edge of a macro's body needs the
/// most, since anything may stand there.
Precedence demandOfTokens(const SourceFile &file, Range expression);

/// Whether `token` follows an `else`, or the head of an `if` or a loop.
bool startsBody(const SourceFile &file, size_t token);

/// The postfix expression, such as `layers[i]->weight`, that ends with `token`.
Range operandEndingAt(const SourceFile &file, size_t token);

} // namespace thcm
