#include "matchers/ffi/Exports.h"

#include "llvm/ADT/STLExtras.h"

namespace thcm::ffi {
namespace {

bool takesFunction(const Declared &function) {
  const SourceFile &file = *function.file;
  return llvm::any_of(function.takes, [&](const Declared::Parameter &parameter) {
    return parameter.types.empty()
               ? file.slice(file.span(parameter.first, parameter.last)).contains('(')
               : StringRef(parameter.types.front()).contains("(*)(");
  });
}

void add(const Declared &declared, Exports &exports) {
  if (declared.kind == Declared::Enumerator)
    exports.constants.push_back(declared.name);
  if (declared.isNested || declared.body)
    return;
  if (declared.kind == Declared::Function && !declared.isVariadic && !takesFunction(declared))
    exports.functions.push_back(declared.name);
  else if (declared.kind == Declared::Function || declared.kind == Declared::Variable)
    exports.unbindable.push_back(declared.name);
}

} // namespace

Exports exportsOf(const SourceFile &header, const DeclarationIndex &declarations) {
  Exports exports;
  for (const Directive &directive : header.directives)
    if (directive.name == "define" && directive.last > directive.first + 2 &&
        header.is(directive.last, tok::numeric_constant) &&
        directive.last == directive.first + 3 + header.is(directive.first + 3, tok::minus))
      exports.constants.push_back(header.spelling(directive.first + 2));
  for (const Declared &declared : declarations.of(header)) {
    add(declared, exports);
    for (const Declared &other : declared.inner)
      add(other, exports);
  }
  return exports;
}

} // namespace thcm::ffi
