#include "tool/support/Error.h"

namespace thcm {

void tell(llvm::StringRef kind, const llvm::Twine &message) {
  std::string line = message.str();
  // It may name a file of the user's, whose control characters must not reach a terminal.
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == '\x7F'; }, ' ');
  llvm::errs() << "thc-migrate: ";
  llvm::errs().changeColor(kind == "error" ? llvm::raw_ostream::RED : llvm::raw_ostream::CYAN, true)
      << kind << ": ";
  llvm::errs().resetColor() << line << '\n';
}

} // namespace thcm
