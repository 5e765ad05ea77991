#include "matchers/generic/Files.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace thcm::generic {
namespace {

std::optional<Group> preambleOf(const SourceFile &file) {
  for (const Group &group : groupsOf(file)) {
    auto [first, end] = group.tokens(group.branches.front());
    if (group.opening().name == "ifndef" && group.branches.size() == 2 && end - first == 4 &&
        file.spelling(first + 2).ends_with("_GENERIC_FILE"))
      return group;
  }
  return std::nullopt;
}

GenericFile describe(const Tree &tree, const SourceFile &file) {
  GenericFile generic{.file = &file, .home = {file.path, 0}, .preamble = preambleOf(file)};
  if (generic.preamble)
    generic.isCuda = file.spelling(generic.preamble->opening().last).starts_with("THC");
  else
    generic.block("it does not start with #ifndef, #define and #else of THC_GENERIC_FILE");
  for (auto [by, include] : tree.inclusionsOf(file)) {
    const Include *next = include + 1;
    Dtypes dtypes = next != std::to_address(by->includes.end()) && !tree.resolve(*next)
                        ? generatedBy(next->header)
                        : Dtypes();
    if (dtypes.empty()) {
      generic.block(by->path + " includes it with none of TH's Generate headers after it");
      continue;
    }
    if (generic.instantiations.empty())
      generic.home = by->at(by->directives[include->directive].first);
    for (const Instantiation &other : generic.instantiations)
      if (llvm::set_intersects(dtypes, generatedBy(other.generator->header)) && other.by == by &&
          by->branchAt(by->span(by->directives[include->directive]).begin) ==
              by->branchAt(by->span(by->directives[other.generic->directive]).begin))
        generic.block(by->path + " includes it twice for one dtype");
    generic.instantiations.push_back({by, include, next});
    generic.dtypes.merge(dtypes);
  }
  return generic;
}

/// Macros do not count: a header of checks that generic code expands is an ordinary one.
bool hasGenericCode(const SourceFile &file, const PastingMacros &macros) {
  return llvm::any_of(file.tokens, [&](const Token &token) {
    StringRef word = file.slice(token);
    return token.directive == None &&
           (macros.contains(word) || llvm::is_contained({"real", "THCTensor", "THTensor"}, word));
  });
}

} // namespace

Dtypes generatedBy(StringRef header) {
  StringRef name = llvm::sys::path::stem(header);
  bool isCuda = name.consume_front("THCGenerate");
  if (!isCuda && !name.consume_front("THGenerate"))
    return {};
  std::vector<std::string> names;
  if (name == "AllTypes" || name == "IntTypes")
    llvm::append_values(names, "Byte", "Char", "Short", "Int", "Long");
  if (name == "AllTypes" || name == "FloatTypes")
    llvm::append_values(names, "Float", "Double", isCuda ? "Half" : "Float");
  if (name.consume_back("Type"))
    names.push_back(name.str());
  return dtypesNamed(names);
}

std::deque<GenericFile> genericFiles(const RuleContext &context, const PastingMacros &macros) {
  const Tree &tree = context.tree();
  llvm::StringSet<> settled;
  for (const Finding &finding : context.findings())
    for (const Move &move : finding.moves)
      if (move.to.empty())
        settled.insert(move.from);

  std::deque<GenericFile> files;
  for (const SourceFile &file : tree.files())
    if (file.isGeneric() && context.covers(file) && settled.insert(file.path).second)
      files.push_back(describe(tree, file));
  // NOLINTNEXTLINE(modernize-loop-convert): the loop adds to `files`.
  for (size_t i = 0; i < files.size(); ++i)
    for (const Include &include : files[i].file->includes)
      if (const SourceFile *part = tree.resolve(include); part && context.covers(*part) &&
                                                          !settled.contains(part->path) &&
                                                          hasGenericCode(*part, macros)) {
        settled.insert(part->path);
        files.push_back({part, {}, &files[i], files[i].dtypes, files[i].isCuda, files[i].home});
      }
  return files;
}

} // namespace thcm::generic
