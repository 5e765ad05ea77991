#include "matchers/generic/Declarations.h"

namespace thcm::generic {

Declaration::Declaration(const Declared &declared, GenericFile &in, const PastingMacros &macros)
    : Declared(declared), in(&in), pasted(macros.nameAt(*file, nameFirst, in.home)) {}

bool Declaration::fitsTemplate() const {
  // A specialisation cannot take another parameter.
  bool isSpecialised =
      isTemplate && (!templateOpen() || !file->is(*templateOpen() + 1, tok::raw_identifier));
  if (isSpecialised || isFromMacro || isMember || pasted.last != nameLast ||
      file->is(nameFirst - 1, tok::coloncolon) || file->spelling(nameFirst) == "typedef")
    return false;
  std::vector<const Declared *> others = declarators();
  others.erase(others.begin());
  if (!isTypedef())
    return others.empty() && (parameters || kind == Record || kind == Variable);
  return others.size() == 1 && others[0]->kind == Record && others[0]->members &&
         (others[0]->name.empty() || others[0]->name == name) &&
         file->spelling(first) == "typedef" && file->is(nameFirst - 1, tok::r_brace) &&
         nameLast + 1 == last;
}

std::optional<size_t> Declaration::templateOpen() const {
  return file->spelling(first) == "template" && file->is(first + 1, tok::less)
             ? std::optional(first + 1)
             : std::nullopt;
}

std::optional<size_t> Declaration::brace() const {
  for (const Declared &record : inner)
    if (isTypedef() && !record.isNested)
      return record.members;
  return body ? body : members;
}

Dtypes Declaration::dtypes() const {
  Dtypes active = in->dtypes;
  std::erase_if(active,
                [&](const Dtype *dtype) { return !isActive(*file, range().begin, *dtype); });
  return active;
}

} // namespace thcm::generic
