// A C source that now uses ATen becomes C++. The `cxx` rules keep its meaning.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::cxx {

/// The sources that are renamed from C to C++, and all that they include.
llvm::SetVector<const SourceFile *> filesLeavingC(const RuleContext &context);

/// Whether every unit that has `file` is C.
bool isCompiledAsC(const Tree &tree, const SourceFile &file);
/// Whether the code at `offset` is hidden from C++.
bool isOnlyForC(const SourceFile &file, unsigned offset);

} // namespace thcm::cxx
