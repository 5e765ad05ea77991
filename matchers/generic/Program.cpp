#include "matchers/generic/Program.h"

#include "matchers/core/Place.h"
#include "matchers/generic/Branches.h"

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

Spelling::Role roleAt(const SourceFile &file, size_t token) {
  Mention name{&file, token, token};
  if (std::optional<Range> declared = functionDeclaredAt(name))
    return file.slice(*declared).ends_with("}") ? Spelling::Definition : Spelling::Prototype;
  bool returnsPointer = file.is(token - 1, tok::star) && file.language == Language::Header;
  std::optional<Call> call = callOf(name);
  return returnsPointer && call && file.is(call->close + 1, tok::semi) ? Spelling::Prototype
                                                                       : Spelling::Use;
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
    readReferences(part);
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

  llvm::StringSet<> templates;
  std::vector<Declaration> all = declarationsOf(generic, macros);
  for (const Declaration &declaration : all) {
    std::string place = placeOf(file, file.tokens[declaration.first].begin);
    bool dependsOnDtype = llvm::any_of(llvm::make_first_range(macrosUsing), [&](StringRef word) {
      return uses(file, declaration.first, declaration.last, word);
    });
    for (size_t i = declaration.first; i <= declaration.last && !dependsOnDtype; ++i)
      dependsOnDtype = macros.contains(file.spelling(i)) || needsDtype(file.spelling(i)) ||
                       file.spelling(i) == "Real" || file.spelling(i).contains("_REAL_IS_") ||
                       templates.contains(file.spelling(i));
    if (context.isHeld(file.at(declaration.name.first)))
      generic.block("the function at " + place + " is left to you");
    else if (dependsOnDtype && declaration.kind == Declaration::Unreadable)
      generic.block("the declaration at " + place + " is not a function, a struct or a variable");
    else if (dependsOnDtype)
      part.declarations.emplace_back(declaration, nullptr);
    if (dependsOnDtype && !declaration.name.isPasted())
      templates.insert(declaration.name.key());
  }
  if (std::string why = obstacleInBranches(file, all); !why.empty())
    generic.block(why);
}

void Program::addEntities() {
  auto add = [&](const Declaration &declaration) {
    Entity *entity = &entities.emplace_back(&declaration, declaration.name.stem());
    byKey[declaration.name.key()].push_back(entity);
    return entity;
  };
  for (Part &part : parts)
    for (auto &[declaration, entity] : part.declarations) {
      if (declaration.isPrototype())
        continue;
      const SourceFile &file = declaration.file();
      const Entity *other = find(declaration.name, *part.generic);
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
      entity = find(declaration.name, *part.generic);
      if (!entity)
        entity = add(declaration);
      entity->hasPrototype = true;
      links.emplace(part.generic, entity->declaration->in);
    }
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
  return name.isPasted() || declaration.isExternal() || declaration.in->home.file == user.home.file
             ? nearest
             : nullptr;
}

void Program::readReferences(Part &part) {
  GenericFile &generic = *part.generic;
  const SourceFile &file = *generic.file;
  std::set<size_t> declared;
  for (const auto &[declaration, entity] : part.declarations)
    declared.insert(declaration.name.first);
  for (size_t i = 0; i < file.tokens.size(); ++i) {
    if (!file.is(i, tok::raw_identifier) || isMacroHead(file, i) || isMember(file, i))
      continue;
    Name name = macros.nameAt(file, i, generic.home);
    Entity *entity = find(name, generic);
    // A tree may define THCTensor and the like for itself. The tensor rules have seen to those.
    if (!entity && needsDtype(file.spelling(i)))
      continue;
    if (!entity && (name.isPasted() || name.key() == "Real" || name.key() == "CReal"))
      generic.block("no generic file declares " + file.slice(file.span(i, name.last)) +
                    ", which is used at " + placeOf(file, file.tokens[i].begin));
    bool isFunction = entity && entity->declaration->kind == Declaration::Function;
    bool isVariable = isFunction && !name.isPasted() && !file.is(i + 1, tok::l_paren) &&
                      !file.spelling(i + 1).starts_with("<");
    if (entity && !declared.contains(i) && !isVariable) {
      entity->isCalledFromAfar |= !entity->isVisibleFrom(generic, i);
      links.emplace(&generic, entity->declaration->in);
      part.references.push_back({name, entity});
    }
    i = name.last;
  }
}

void Program::readOtherCode(const RuleContext &context) {
  llvm::StringMap<std::vector<std::pair<Entity *, const Dtype *>>> spelled;
  llvm::StringMap<std::vector<Entity *>> byName;
  for (Entity &entity : entities) {
    if (!entity.declaration->name.isPasted())
      continue;
    byName[entity.name].push_back(&entity);
    for (const Dtype &dtype : allDtypes())
      spelled[entity.declaration->name.spelledFor(dtype)].emplace_back(&entity, &dtype);
  }

  llvm::StringSet<> taken;
  for (const SourceFile &file : context.tree().files())
    for (size_t i = 0; i < file.tokens.size(); ++i) {
      StringRef word = file.spelling(i);
      if (byName.contains(word) && !macros.contains(word) && !isMacroHead(file, i) &&
          !macros.contains(file.spelling(i - 2)) && !isMember(file, i))
        taken.insert(word);
      auto found = spelled.find(word);
      if (found == spelled.end() || !context.covers(file))
        continue;
      auto [entity, dtype] = *std::ranges::max_element(found->second, {}, [&](const auto &one) {
        return nearness(one.first->declaration->file().path, file.path);
      });
      entity->spellings.push_back({&file, i, dtype, roleAt(file, i)});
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
