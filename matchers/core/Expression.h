// The one writer of expressions. It brackets each operand, and the result, for the place where it
// lands in the final text, and it evaluates each operand as often as the old code did.
//
// A pattern is C++ in which `$2` is the operand at that index, and `$2*` is that and all after it.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm {

/// What holds for `expression` in every way that it was compiled. Where no parse reached it, this
/// is the worst that its tokens allow, with no types.
Operand operandAt(const RuleContext &context, const SourceFile &file, Range expression);

/// Whether evaluating `expression` twice, or not at all, is the same as evaluating it once.
bool isRepeatable(const RuleContext &context, const SourceFile &file, Range expression);

/// Whether `call` is all of a statement, whose semicolon follows it.
bool isStatement(const RuleContext &context, const Call &call);

/// Makes `call` read as `pattern`. Comments between its arguments stay, and other rules may edit
/// inside them. An operand gets a local variable if the pattern would repeat, skip or delay its
/// side effects. The pattern may skip those from `firstLazy` on, as TORCH_CHECK does its message.
void rewrite(const RuleContext &context, Finding &finding, const Call &call,
             ArrayRef<Range> operands, StringRef pattern, size_t firstLazy = SIZE_MAX);

/// The same for any expression, `whole`. An operand may be all of it, as in "(double)$0".
void rewrite(const RuleContext &context, Finding &finding, Range whole, ArrayRef<Range> operands,
             StringRef pattern);

/// `pattern` as text, with brackets where `operands` need them. It may evaluate them in any way.
std::string substitute(StringRef pattern, ArrayRef<std::string> operands);

} // namespace thcm
