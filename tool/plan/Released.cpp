#include "tool/plan/Released.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

namespace thcm {
namespace {

using llvm::StringRef;

// A header that changes adds one, and none is ever removed:
//   tr -d '[:space:]' < FILE | md5sum | cut -c1-16
constexpr StringRef Fingerprints[] = {
    "01bb882c39345ec3", "05ed710fc068af9f", "11aa394442ffa843", "17c5b8bbd1e68c00",
    "17ccb11937c19e5d", "1c3da37a48edf5b8", "23d4e52ae59f9554", "2507017870adc020",
    "2576bde9d2224aed", "2862b138128ec990", "2b8cf8bdee543435", "30304c71c714caad",
    "3149a0a5a0ca61ad", "350fe0daddc94c74", "366a19695e7e6b2a", "36af197310150c42",
    "37642e99e6050b87", "382c2d3761f26b50", "3c938bdb3c2347e7", "3d3e726b8d1120bb",
    "41547afc81e151dd", "457705c66c4951ef", "4894e4daeb5cc3d4", "4a2f9e44d28a6b16",
    "4e7072f5696dcc69", "4f0633cd37d38c79", "51f277927530f193", "52af8d5297e7e5da",
    "592972daa93bfab2", "5a1277e83aebee93", "5c0ba90fb0077152", "615a407813b7c55f",
    "63c852790c28648e", "63da498551bd459f", "65064cc438d2276c", "660056542489fb62",
    "6895f9d970cbd011", "6993eb82a881cf71", "71bbb45c4eb55587", "740422ca83aa6680",
    "75f758421262de34", "7812cc1bf43dc071", "7ac7ab5fbd648deb", "7e8a826004c656f8",
    "80fcece15be7b821", "83fd22620150a8e3", "881b96878fec44af", "889aabb9f000a812",
    "8b27cb3e9b8b8233", "8c1b1bcfbea32e25", "8d1facf366f760c1", "8fecbb25e9bfab18",
    "9421c98038c3f964", "95c99dab56039044", "96bfa9cdd1208b24", "976a12611acdb772",
    "97baaf57dc2924f6", "9ce0941dc950154f", "9d589328806db988", "a5a68b47415bdaf1",
    "a6ad7ea0787883c3", "ab5aa1cec311afae", "ac277833bbce915a", "b1d7e1a805a3f5c5",
    "b469dc5f9a1dca69", "b4c59295109ddb9b", "b61261cd84b80238", "b75b3a4160e9c0a2",
    "bc794becffa4a4b6", "bc8ddc8fd5ff92b8", "c1f48f3f09110a26", "c3bc9663c3c3c923",
    "c555331fd33612bb", "c651e21a74f3662a", "c6901a9ac61f9337", "c6d2b6d3f38a912a",
    "c8523357dfffa49a", "ca744c8f8416c035", "d28a8c1aa99b175b", "d8dee563744353dc",
    "dea5a7d71d2c1c12", "df92d5181c46f689", "e461f3f8d52ef1df", "e64cefb134f92ed0",
    "e657257edacc92d2", "e67687782c312f3f", "e87a5a107dbb6e8f", "eab0dec24be9d4ab",
    "ebf3e35be2d4b0d7", "ec2cd9005dd9a670", "f14ca00002d484f3", "f311b92b0995e2d8",
    "f3c9cdd3c2b0bca2", "fd1c83e1c146ab8c", "fd53318f061b1d47"};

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
