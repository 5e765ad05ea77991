#include "matchers/generic/Program.h"

#include "matchers/core/Place.h"
#include "matchers/generic/Branches.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringSet.h"

namespace thcm::generic {
namespace {

/// Whether `name` is one of TH's that has no meaning without a Generate header.
bool needsDtype(StringRef name) {
  static constexpr StringRef Prefixes[] = {"THCTensor", "THTensor",  "THCStorage",
                                           "THStorage", "THBlas_",   "THVector_",
                                           "THInf",     "THLapack_", "TH_CONVERT_"};
  return llvm::any_of(Prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

bool isMember(const SourceFile &file, size_t token) {
  return isAccessed(file, token) ||
         (file.is(token - 1, tok::coloncolon) && qualifierStart(file, token) < token - 1);
}

/// `#define NAME` and `#undef NAME` are about a macro, and do not use it.
bool isMacroHead(const SourceFile &file, size_t token) {
  int index = file.tokens[token].directive;
  return index != None &&
         (file.directives[index].name != "define" || token <= file.directives[index].first + 2);
}

/// Whether Clang found one of `symbols` at a name. Nothing, if no parse reached it.
std::optional<bool> refersTo(const Facts &facts, const SourceFile &file, size_t token,
                             const std::set<Symbol> &symbols) {
  std::vector<Reference> found = referencesAt(facts, file, file.tokens[token]);
  if (found.empty() || symbols.empty())
    return std::nullopt;
  return llvm::any_of(found, [&](const Reference &one) { return symbols.contains(one.symbol); });
}

/// Whether Clang found a variable of a function, or a field, at a name.
bool isLocalOrField(const Facts &facts, const SourceFile &file, size_t token) {
  std::vector<Reference> found = referencesAt(facts, file, file.tokens[token]);
  return !found.empty() && llvm::all_of(found, [](const Reference &one) {
    return llvm::is_contained({Reference::Field, Reference::Parameter, Reference::Local},
                              one.entity);
  });
}

Spelling spellingAt(const RuleContext &context, const SourceFile &file, size_t token,
                    const Dtype *dtype) {
  std::optional<Declared> function = context.declarations().functionAt({&file, token, token});
  if (!function)
    return {&file, token, dtype, Spelling::Use, token};
  return {&file, token, dtype, function->body ? Spelling::Definition : Spelling::Prototype,
          function->first};
}

std::set<StringRef> macrosExpandingTo(const Tree &tree, StringRef word) {
  std::set<StringRef> found{word};
  for (size_t known = 0; std::exchange(known, found.size()) != found.size();)
    for (const SourceFile &file : tree.files())
      for (const Directive &line : file.directives)
        for (size_t i = line.first + 3; line.name == "define" && i <= line.last; ++i)
          if (found.contains(file.spelling(i)))
            found.insert(file.spelling(line.first + 2));
  return found;
}

} // namespace

const Spelling *Entity::spelledPrototype(const Dtype *dtype) const {
  auto found = llvm::find_if(spellings, [&](const Spelling &spelling) {
    return spelling.role == Spelling::Prototype && (!dtype || spelling.dtype == dtype);
  });
  return found == spellings.end() ? nullptr : &*found;
}

bool Entity::isVisibleFrom(const GenericFile &user, size_t token) const {
  const GenericFile &own = *declaration->in;
  if (declaration->isPrototype())
    return false;
  if (&own == &user)
    return declaration->first < token;
  return own.home.file == user.home.file &&
         (own.home.offset < user.home.offset || own.parent == &user);
}

Program::Program(const RuleContext &context)
    : macros(context), files(genericFiles(context, macros)) {
  if (files.empty())
    return;
  for (StringRef word : {"real", "accreal", "scalar_t"})
    macrosUsing[word] = macrosExpandingTo(context.tree(), word);
  parts.reserve(files.size());
  for (GenericFile &generic : files)
    readDeclarations(context, parts.emplace_back(&generic));
  addEntities();
  for (Part &part : parts)
    readUses(context.facts(), part);
  readOtherCode(context);
  spreadObstacles();
}

bool Program::uses(const SourceFile &file, size_t first, size_t last, StringRef word) const {
  const std::set<StringRef> &words = macrosUsing.at(word);
  for (size_t i = first; i <= last; ++i)
    if (words.contains(file.spelling(i)))
      return true;
  return false;
}

void Program::readDeclarations(const RuleContext &context, Part &part) {
  GenericFile &generic = *part.generic;
  const SourceFile &file = *generic.file;
  for (const Mention &name : context.unported(file))
    if (needsDtype(name.name))
      generic.block(name.spelling() + " is not ported at " + placeOf(file, name.range().begin));

  llvm::StringMap<std::set<Symbol>> templates;
  auto namesTemplate = [&](size_t token) {
    auto found = templates.find(file.spelling(token));
    return found != templates.end() &&
           refersTo(context.facts(), file, token, found->second).value_or(true);
  };
  ArrayRef<Declared> all = context.declarations().of(file);
  for (const Declared &declared : all) {
    Declaration declaration(declared, generic, macros);
    std::string place = placeOf(file, file.tokens[declaration.first].begin);
    bool dependsOnDtype = llvm::any_of(llvm::make_first_range(macrosUsing), [&](StringRef word) {
      return uses(file, declaration.first, declaration.last, word);
    });
    for (size_t i = declaration.first; i <= declaration.last && !dependsOnDtype; ++i)
      dependsOnDtype = macros.contains(file.spelling(i)) || needsDtype(file.spelling(i)) ||
                       file.spelling(i) == "Real" || file.spelling(i).contains("_REAL_IS_") ||
                       namesTemplate(i);
    const bool isHeld = context.isHeld(file.at(declaration.pasted.first));
    generic.isHeld |= isHeld;
    if (isHeld)
      generic.block("the function at " + place + " is left to you");
    else if (dependsOnDtype && !declaration.fitsTemplate())
      generic.block("the declaration at " + place + " is not a function, a struct or a variable");
    else if (dependsOnDtype)
      part.declarations.emplace_back(declaration, nullptr);
    if (dependsOnDtype && !declaration.pasted.isPasted())
      llvm::set_union(templates[declaration.pasted.key()], declaration.symbols);
  }
  if (std::string why = obstacleInBranches(context.facts(), file, all); !why.empty())
    generic.block(why);
}

void Program::addEntities() {
  auto add = [&](const Declaration &declaration) {
    Entity *entity = &entities.emplace_back(&declaration, declaration.pasted.stem());
    byKey[declaration.pasted.key()].push_back(entity);
    return entity;
  };
  for (Part &part : parts)
    for (auto &[declaration, entity] : part.declarations) {
      if (declaration.isPrototype())
        continue;
      const SourceFile &file = *declaration.file;
      const Entity *other = find(declaration.pasted, *part.generic);
      if (other && other->declaration->in == part.generic &&
          other->declaration->dtypes() != declaration.dtypes())
        part.generic->block("the definition at " +
                            placeOf(file, file.tokens[declaration.first].begin) +
                            " has another for other dtypes");
      entity = add(declaration);
    }
  for (Part &part : parts)
    for (auto &[declaration, entity] : part.declarations) {
      if (!declaration.isPrototype())
        continue;
      entity = find(declaration.pasted, *part.generic);
      if (!entity)
        entity = add(declaration);
      entity->hasPrototype = true;
      links.emplace(part.generic, entity->declaration->in);
    }
  for (Part &part : parts)
    for (auto &[declaration, entity] : part.declarations)
      for (const Declared *one : declaration.declarators())
        llvm::set_union(entity->symbols, one->symbols);
}

Entity *Program::find(const Name &name, const GenericFile &user) const {
  auto found = byKey.find(name.key());
  if (found == byKey.end())
    return nullptr;
  Entity *nearest = *std::ranges::max_element(found->second, {}, [&](const Entity *entity) {
    const GenericFile &own = *entity->declaration->in;
    return std::pair(own.home.file == user.home.file, nearness(own.file->path, user.file->path));
  });
  // A plain name, such as a static helper's, may mean anything in another unit.
  const Declaration &declaration = *nearest->declaration;
  return name.isPasted() || declaration.isExported() || declaration.in->home.file == user.home.file
             ? nearest
             : nullptr;
}

Entity *Program::meantAt(const Facts &facts, const Name &name, const GenericFile &user) const {
  const SourceFile &file = *user.file;
  Entity *nearest = find(name, user);
  if (!nearest)
    return nullptr;
  if (std::optional<bool> isMeant = refersTo(facts, file, name.first, nearest->symbols)) {
    const std::vector<Entity *> &overloads = byKey.find(name.key())->second;
    auto other = llvm::find_if(overloads, [&](const Entity *one) {
      return refersTo(facts, file, name.first, one->symbols).value_or(false);
    });
    return *isMeant ? nearest : other == overloads.end() ? nullptr : *other;
  }
  // With no parse to ask, a function's name that is not called is taken for a variable's.
  bool isVariable = nearest->declaration->kind == Declaration::Function &&
                    !file.is(name.first + 1, tok::l_paren) &&
                    !file.spelling(name.first + 1).starts_with("<");
  return isVariable || isMember(file, name.first) ? nullptr : nearest;
}

void Program::readUses(const Facts &facts, Part &part) {
  GenericFile &generic = *part.generic;
  const SourceFile &file = *generic.file;
  std::set<size_t> declared;
  for (const auto &[declaration, entity] : part.declarations)
    declared.insert(declaration.pasted.first);
  for (size_t i = 0; i < file.tokens.size(); ++i) {
    if (!file.is(i, tok::raw_identifier) || isMacroHead(file, i) || isAccessed(file, i))
      continue;
    Name name = macros.nameAt(file, i, generic.home);
    Entity *entity = name.isPasted() ? find(name, generic) : meantAt(facts, name, generic);
    // A tree may define THCTensor and the like for itself. The tensor rules have seen to those.
    if (!entity && needsDtype(file.spelling(i)))
      continue;
    if (!entity && (name.isPasted() || name.key() == "Real" || name.key() == "CReal") &&
        !isMember(file, i))
      generic.block("no generic file declares " + file.slice(file.span(i, name.last)) +
                    ", which is used at " + placeOf(file, file.tokens[i].begin));
    if (entity && !declared.contains(i)) {
      entity->isCalledFromAfar |= !entity->isVisibleFrom(generic, i);
      links.emplace(&generic, entity->declaration->in);
      part.uses.push_back({name, entity});
    }
    i = name.last;
  }
}

void Program::readOtherCode(const RuleContext &context) {
  llvm::StringMap<std::vector<std::pair<Entity *, const Dtype *>>> spelled;
  llvm::StringMap<std::vector<Entity *>> byName;
  for (Entity &entity : entities) {
    if (!entity.declaration->pasted.isPasted())
      continue;
    byName[entity.name].push_back(&entity);
    for (const Dtype &dtype : allDtypes())
      spelled[entity.declaration->pasted.spelledFor(dtype)].emplace_back(&entity, &dtype);
  }

  llvm::StringSet<> taken;
  for (const SourceFile &file : context.tree().files())
    for (size_t i = 0; i < file.tokens.size(); ++i) {
      StringRef word = file.spelling(i);
      if (byName.contains(word) && !macros.contains(word) && !isMacroHead(file, i) &&
          !macros.contains(file.spelling(i - 2)) && !isMember(file, i))
        taken.insert(word);
      auto found = spelled.find(word);
      if (found == spelled.end() || !context.covers(file) || isAccessed(file, i) ||
          isLocalOrField(context.facts(), file, i))
        continue;
      auto [entity, dtype] = *std::ranges::max_element(found->second, {}, [&](const auto &one) {
        return nearness(one.first->declaration->file->path, file.path);
      });
      entity->spellings.push_back(spellingAt(context, file, i, dtype));
    }

  // Without their dtypes, TH's and THC's versions of a function may have one name.
  for (const auto &[name, sharers] : byName)
    for (Entity *entity : sharers) {
      bool hasHostTwin = llvm::any_of(
          sharers, [](const Entity *other) { return !other->declaration->in->isCuda; });
      if (hasHostTwin && entity->declaration->in->isCuda)
        entity->name += "_cuda";
      if (taken.contains(name))
        entity->name += "_generic";
    }
}

void Program::spreadObstacles() {
  for (GenericFile &generic : files)
    if (generic.parent)
      links.emplace(&generic, generic.parent);
  std::map<GenericFile *, std::vector<GenericFile *>> neighbours;
  for (auto [a, b] : links) {
    neighbours[a].push_back(b);
    neighbours[b].push_back(a);
  }
  std::vector<GenericFile *> causes;
  for (GenericFile &generic : files)
    if (!generic.obstacle.empty())
      causes.push_back(&generic);
  for (GenericFile *cause : causes)
    for (std::vector<GenericFile *> pending{cause}; !pending.empty();) {
      GenericFile *next = pending.back();
      pending.pop_back();
      for (GenericFile *other : neighbours[next])
        if (other->obstacle.empty()) {
          other->block("it shares declarations with " + cause->file->path + ", which stays so");
          pending.push_back(other);
        }
    }
}

} // namespace thcm::generic
