#include "matchers/core/Declared.h"

#include <algorithm>

namespace thcm {

bool Declared::headHas(StringRef word) const {
  for (size_t i = first; i < body.value_or(last); ++i)
    if (file->spelling(i) == word)
      return true;
  return false;
}

std::vector<const Declared *> Declared::declarators() const {
  std::vector<const Declared *> all{this};
  for (const Declared &other : inner)
    if (!other.isNested)
      all.push_back(&other);
  return all;
}

std::string joinedTokens(const SourceFile &file, size_t first, size_t last) {
  std::string text;
  for (size_t i = first; i <= last; ++i)
    text += file.spelling(i);
  return text;
}

Declared combined(std::vector<Declared> parts, size_t first, size_t last) {
  for (Declared &part : parts)
    if (!part.isNested)
      std::tie(part.first, part.last) = std::pair(first, last);
  auto leader = std::ranges::min_element(parts, {}, [](const Declared &part) {
    return std::tuple(part.isNested, part.kind != Declared::Function, part.kind != Declared::Alias,
                      part.name.empty(), part.nameFirst);
  });
  Declared whole = std::move(*leader);
  parts.erase(leader);
  whole.inner = std::move(parts);
  return whole;
}

} // namespace thcm
