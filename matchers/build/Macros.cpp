#include "matchers/build/Macros.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

namespace thcm::build {

unsigned valueOfMacro(const ParsedUnit &unit, StringRef name) {
  const clang::Preprocessor &preprocessor = unit.sema().getPreprocessor();
  const clang::MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
  unsigned value = 0;
  if (macro && macro->getNumTokens() == 1)
    StringRef(preprocessor.getSpelling(macro->tokens()[0])).getAsInteger(10, value);
  return value;
}

} // namespace thcm::build
