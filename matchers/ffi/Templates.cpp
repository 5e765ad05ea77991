#include "matchers/ffi/Templates.h"

#include "matchers/core/Template.h"

namespace thcm::ffi {

std::string renderBindings(llvm::json::Object data) {
  return renderTemplate(
#include "ffi/bindings.cpp.inc"
      , std::move(data));
}

std::string renderImports(llvm::json::Object data) {
  return renderTemplate(
#include "ffi/imports.py.inc"
      , std::move(data));
}

std::string renderBuildScript(llvm::json::Object data) {
  return renderTemplate(
#include "ffi/build.py.inc"
      , std::move(data));
}

} // namespace thcm::ffi
