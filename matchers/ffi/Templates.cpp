#include "matchers/ffi/Templates.h"

#include "llvm/Support/Mustache.h"

namespace thcm::ffi {
namespace {

std::string render(llvm::StringRef text, llvm::json::Object data) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::mustache::MustacheContext context(allocator, saver);
  std::string result;
  llvm::raw_string_ostream out(result);
  llvm::mustache::Template(text, context).render(std::move(data), out);
  return result;
}

} // namespace

std::string renderBindings(llvm::json::Object data) {
  return render(
#include "ffi/bindings.cpp.inc"
      , std::move(data));
}

std::string renderBuildScript(llvm::json::Object data) {
  return render(
#include "ffi/build.py.inc"
      , std::move(data));
}

} // namespace thcm::ffi
