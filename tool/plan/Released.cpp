#include "tool/plan/Released.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

namespace thcm {
namespace {

using llvm::StringRef;

// A release adds one for each header that it changed: tr -d '[:space:]' < FILE | md5sum | cut
// -c1-16
constexpr StringRef Fingerprints[] = {
    "01bb882c39345ec3", "05ed710fc068af9f", "1c3da37a48edf5b8", "3149a0a5a0ca61ad",
    "36af197310150c42", "3c938bdb3c2347e7", "3d3e726b8d1120bb", "4894e4daeb5cc3d4",
    "4e7072f5696dcc69", "592972daa93bfab2", "5a1277e83aebee93", "63c852790c28648e",
    "660056542489fb62", "6895f9d970cbd011", "6993eb82a881cf71", "7ac7ab5fbd648deb",
    "83fd22620150a8e3", "881b96878fec44af", "8c1b1bcfbea32e25", "8d1facf366f760c1",
    "95c99dab56039044", "96bfa9cdd1208b24", "976a12611acdb772", "97baaf57dc2924f6",
    "9d589328806db988", "a6ad7ea0787883c3", "ab5aa1cec311afae", "b1d7e1a805a3f5c5",
    "b469dc5f9a1dca69", "b61261cd84b80238", "bc8ddc8fd5ff92b8", "c555331fd33612bb",
    "c651e21a74f3662a", "c6901a9ac61f9337", "df92d5181c46f689", "e461f3f8d52ef1df",
    "e64cefb134f92ed0", "e87a5a107dbb6e8f", "f14ca00002d484f3", "f3c9cdd3c2b0bca2",
    "fd1c83e1c146ab8c", "fd53318f061b1d47"};

constexpr StringRef Seal =
    "// thc-migrate adds helpers here as they are needed, unless you edit it: ";

std::string fingerprintOf(StringRef text) {
  std::string code = text.str();
  std::erase_if(code, llvm::isSpace);
  return llvm::MD5::hash(llvm::arrayRefFromStringRef(code)).digest().substr(0, 16).str();
}

} // namespace

bool isSameCode(StringRef a, StringRef b) { return fingerprintOf(a) == fingerprintOf(b); }

std::string sealed(StringRef text) { return (text + Seal + fingerprintOf(text) + "\n").str(); }

StringRef unsealed(StringRef text) { return text.split(Seal).first; }

bool isReleasedHeader(StringRef text) {
  const auto [code, seal] = text.rsplit(Seal);
  return seal.trim() == fingerprintOf(code) ||
         llvm::is_contained(Fingerprints, fingerprintOf(text));
}

} // namespace thcm
