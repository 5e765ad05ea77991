#pragma once

#include "llvm/ADT/StringRef.h"

#include <map>
#include <string>

namespace thcm::api {

/// What the character after a `$` stands for.
using Slots = std::map<char, std::string>;

/// `code` with those slots filled in. Any other stays as it is.
inline std::string substituted(llvm::StringRef code, const Slots &slots) {
  std::string text;
  for (size_t i = 0; i < code.size(); ++i) {
    auto slot = code[i] == '$' && i + 1 < code.size() ? slots.find(code[i + 1]) : slots.end();
    text += slot == slots.end() ? std::string(1, code[i]) : slot->second;
    i += slot != slots.end();
  }
  return text;
}

} // namespace thcm::api
