#include "tool/support/Error.h"

namespace thcm {

std::string printable(llvm::StringRef bytes, llvm::StringRef kept) {
  std::string text = bytes.str();
  std::ranges::replace_if(
      text,
      [&](char c) {
        return (static_cast<unsigned char>(c) < ' ' || c == '\x7F') && !kept.contains(c);
      },
      ' ');
  return text;
}

void tell(llvm::StringRef kind, const llvm::Twine &message) {
  llvm::errs() << "thc-migrate: ";
  llvm::errs().changeColor(kind == "error" ? llvm::raw_ostream::RED : llvm::raw_ostream::CYAN, true)
      << kind << ": ";
  llvm::errs().resetColor() << printable(message.str(), "") << '\n';
}

} // namespace thcm
