#include "tool/verify/Templates.h"

#include "matchers/core/Template.h"
#include "tool/support/Resources.h"

namespace thcm::verification {

std::string render(llvm::StringRef name, llvm::json::Object data, llvm::StringRef folder) {
  const std::vector<Resource> files = resourcesUnder(folder);
  const auto found = llvm::find_if(
      files, [&](const Resource &file) { return file.path == (name + TemplateSuffix).str(); });
  return renderTemplate(found->text, std::move(data));
}

std::string literal(llvm::StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream(escaped).write_escaped(
      llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text));
  return '"' + escaped + '"';
}

} // namespace thcm::verification
