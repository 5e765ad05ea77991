#include "matchers/cwrap/Library.h"

#include "llvm/Support/Path.h"

namespace thcm::cwrap {
namespace {

namespace path = llvm::sys::path;

size_t folderAt(StringRef file, StringRef folder) {
  return ("/" + file.str()).rfind(("/" + folder + "/").str());
}

bool isUnder(const SourceFile &file, StringRef folder) {
  return folderAt(file.path, folder) != StringRef::npos;
}

std::string sourceRootOf(const Tree &tree) {
  for (const SourceFile &file : tree.files())
    if (StringRef path = file.path; path.consume_back("ATen/native/native_functions.yaml"))
      return path.str();
  return "";
}

bool isFunctor(const Definition &definition) {
  for (size_t i = definition.first; i < definition.last; ++i)
    if (definition.code->spelling(i) == "operator" && definition.code->is(i + 1, tok::l_paren))
      return definition.kind == Definition::Type;
  return false;
}

/// Whether `used` exists for the sake of `user`'s kind, and is not part of a general header.
bool belongsTo(const Definition &user, const Definition &used) {
  const SourceFile &file = *used.item->file;
  return file.language != Language::Header || isFunctor(used) ||
         path::stem(file.path) == path::stem(user.item->file->path);
}

class Follower {
public:
  Follower(const Library &library, llvm::function_ref<bool(StringRef)> stopsAt)
      : library(library), stopsAt(stopsAt) {}

  void visit(const Definition &definition) {
    if (!visited.insert(&definition).second)
      return;
    const Item &item = *definition.item;
    if (item.expansion)
      follow(definition, item.file->spelling(item.file->tokenAt(item.range.begin)).str());
    for (size_t i = definition.first; i <= definition.last; ++i)
      if (definition.code->is(i, tok::raw_identifier) && !isMember(*definition.code, i))
        follow(definition, nameAt(*definition.code, i));
    // Overloaded operators are used without being named.
    follow(definition, "operator");
    reach.own.push_back(&definition);
  }

  Reach reach;

private:
  void follow(const Definition &user, const std::string &name) {
    if (stopsAt(name))
      return;
    for (const Definition *used : library.seenFrom(*user.item->file, name)) {
      if (used->kind == Definition::Prototype || used->kind == Definition::Undef)
        continue;
      if (belongsTo(user, *used))
        visit(*used);
      else if (!used->item->file->isGeneric())
        reach.borrowed.emplace(name, Library::includeName(*used->item->file));
    }
  }

  const Library &library;
  llvm::function_ref<bool(StringRef)> stopsAt;
  std::set<const Definition *> visited;
};

} // namespace

bool Reach::mentions(llvm::function_ref<bool(StringRef)> test) const {
  return llvm::any_of(own, [&](const Definition *one) { return one->mentions(test); });
}

std::vector<const Definition *> Reach::named(StringRef name) const {
  std::vector<const Definition *> found;
  llvm::copy_if(own, std::back_inserter(found), [&](auto *one) { return one->name == name; });
  return found;
}

Library::Library(const Tree &tree, const DeclarationIndex &declared)
    : root(sourceRootOf(tree)), tree(tree) {
  for (const SourceFile &file : tree.files()) {
    if (!holds(file))
      continue;
    // The generators define scalar_t and its kin, which are not declarations to move.
    bool isGenerator = path::filename(file.path).starts_with("THCGenerate");
    for (const Item &item :
         byFile[&file] = isGenerator ? Items() : itemsOf(file, declared.of(file)))
      for (const Definition &definition : item.definitions)
        if (!definition.name.empty())
          byName[definition.name].push_back(&definition);
  }
  for (const SourceFile &file : tree.files()) {
    if (!file.isCode() || isBuildOutput(file))
      continue;
    if (!Tree::isBundled(file) && !isUnder(file, "THNN"))
      indexUses(file);
    for (const Token &token : file.tokens) {
      StringRef word = file.slice(token);
      if (word.starts_with("cuda_"))
        nativeNames.try_emplace(word, Location{file.path, token.begin});
      word.consume_front("s_");
      if (word.starts_with("_th_") || word.starts_with("_thnn_"))
        callerFiles.insert(&file);
    }
  }
}

std::optional<Location> Library::nativeNameUse(StringRef name) const {
  auto found = nativeNames.find(name);
  return found == nativeNames.end() ? std::nullopt : std::optional(found->second);
}

void Library::indexUses(const SourceFile &file) {
  auto index = [&](const SourceFile &code, size_t token, unsigned offset) {
    StringRef word = code.spelling(token);
    if (!code.is(token, tok::raw_identifier) || (!word.starts_with("TH") && !byName.contains(word)))
      return;
    if (!isMember(code, token) || word.starts_with("TH"))
      uses[nameAt(code, token)].push_back({file.path, offset});
    // A macro may paste any of its arguments into a function's name.
    auto pastes = [](const Definition *macro) {
      return macro->kind == Definition::Macro && macro->mentions("THCTensor_");
    };
    if (code.is(token + 1, tok::l_paren) && llvm::any_of(named(word), pastes))
      for (Range argument : listAt(code, token + 1))
        uses[("THCTensor_(" + code.slice(argument) + ")").str()].push_back({file.path, offset});
  };
  for (auto [token, place] : llvm::enumerate(file.tokens))
    index(file, token, place.begin);
  if (holds(file))
    for (const Item &item : items(file))
      for (size_t i = 0; item.expansion && i < item.expansion->tokens.size(); ++i)
        index(*item.expansion, i, item.range.begin);
}

bool Library::holds(const SourceFile &file) const {
  return file.isCode() && file.path.starts_with(root) &&
         (isUnder(file, "THC") || isUnder(file, "THCUNN")) && !Tree::isBundled(file);
}

bool Library::isBuildOutput(const SourceFile &file) const {
  constexpr size_t HeadBytes = 1000;
  return StringRef(file.text).take_front(HeadBytes).contains("@generated") ||
         (!file.path.starts_with(root) && isUnder(file, "torch/include"));
}

StringRef Library::includeName(const SourceFile &file) {
  return includedPath(file).substr(folderAt(file.path, isUnder(file, "THC") ? "THC" : "THCUNN"));
}

ArrayRef<const Definition *> Library::named(StringRef name) const {
  auto found = byName.find(name);
  return found == byName.end() ? ArrayRef<const Definition *>() : ArrayRef(found->second);
}

bool Library::sees(const SourceFile &user, const Definition &definition) const {
  if (isGenericFunction(definition.name))
    return true;
  auto [entry, isNew] = companions.try_emplace(&user);
  if (isNew) {
    entry->second = tree.companions(user);
    // The build writes some of the units that join a generic file to its header.
    for (const auto &[file, unused] : byFile)
      if (user.isGeneric() && path::stem(file->path) == path::stem(user.path))
        entry->second.insert_range(tree.unitFor(*file).files);
  }
  return entry->second.contains(definition.item->file);
}

std::vector<const Definition *> Library::seenFrom(const SourceFile &user, StringRef name) const {
  std::vector<const Definition *> found;
  llvm::copy_if(named(name), std::back_inserter(found),
                [&](auto *one) { return sees(user, *one); });
  return found;
}

std::vector<Location> Library::usesOf(const Definition &definition) const {
  // Another unit can link to a function, but only through a prototype.
  auto declared = named(definition.name);
  std::vector<Location> found;
  for (const Location &use : uses.lookup(definition.name))
    if (llvm::any_of(declared, [&](const Definition *one) {
          return (one == &definition || one->kind == Definition::Prototype) &&
                 sees(tree.file(use.file), *one);
        }))
      found.push_back(use);
  return found;
}

Reach Library::reach(ArrayRef<std::string> roots,
                     llvm::function_ref<bool(StringRef)> stopsAt) const {
  Follower follower(*this, stopsAt);
  for (const std::string &root : roots)
    for (const Definition *definition : named(root))
      if (definition->kind == Definition::Function)
        follower.visit(*definition);

  // A file comes after those that it uses, and within a file the author's order holds.
  Reach reach = std::move(follower.reach);
  llvm::DenseMap<const SourceFile *, size_t> ranks;
  for (const Definition *definition : reach.own)
    ranks.try_emplace(definition->item->file, ranks.size());
  std::ranges::sort(reach.own, {}, [&](const Definition *one) {
    const SourceFile *file = one->item->file;
    return std::tuple(file->isGeneric(), ranks[file], one->item->range.begin, one->first);
  });
  return reach;
}

} // namespace thcm::cwrap
