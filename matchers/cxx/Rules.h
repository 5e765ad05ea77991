// The `cxx` family: a C source that now uses ATen becomes C++, and keeps its meaning.
#pragma once

#include "matchers/core/Rule.h"

namespace thcm::cxx {

Rule renameRule();
Rule conversionRule();
Rule mathRule();
Rule keywordRule();
Rule prototypeRule();
Rule returnRule();
Rule linkageRule();

inline std::vector<Rule> rules() {
  return {renameRule(),    conversionRule(), mathRule(),   keywordRule(),
          prototypeRule(), returnRule(),     linkageRule()};
}

/// The sources that cxx/rename has renamed, and all that they include.
llvm::SetVector<const SourceFile *> filesLeavingC(const RuleContext &context);

} // namespace thcm::cxx
