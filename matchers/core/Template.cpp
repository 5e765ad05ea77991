#include "matchers/core/Template.h"

#include "llvm/Support/Mustache.h"

namespace thcm {

std::string renderTemplate(llvm::StringRef text, llvm::json::Object data) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::mustache::MustacheContext context(allocator, saver);
  std::string result;
  llvm::raw_string_ostream out(result);
  llvm::mustache::Template(text, context).render(std::move(data), out);
  return result;
}

} // namespace thcm
