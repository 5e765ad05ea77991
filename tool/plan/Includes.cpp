#include "tool/plan/Includes.h"

#include "matchers/core/Headers.h"
#include "matchers/stable/Modules.h"
#include "matchers/stable/Rows.h"
#include "tool/plan/Bundle.h"

#include "llvm/ADT/AddressRanges.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <set>

namespace thcm {
namespace {

/// For each file, each header that it needs and the offsets that use it.
using Wants = std::map<std::string, std::map<std::string, std::set<unsigned>>>;

unsigned offsetOf(const SourceFile &file, const Include &include) {
  return file.span(file.directives[include.directive]).begin;
}

/// Whether the file is read inside braces, or while macros such as `real` are defined.
bool isFragment(const Tree &tree, const SourceFile &file) {
  return llvm::any_of(tree.inclusionsOf(file), [&](const Inclusion &inclusion) {
    return file.isGeneric() || inclusion.by->isGeneric() ||
           inclusion.by->directives[inclusion.include->directive].depth > 0;
  });
}

/// A fragment cannot include a library, so the files that include it do.
void want(const Tree &tree, const Need &need, Wants &wants, std::set<Location> &visited) {
  const SourceFile &file = tree.file(need.use.file);
  if (!visited.insert(need.use).second)
    return;
  if (!isFragment(tree, file)) {
    wants[file.path][need.header].insert(need.use.offset);
    return;
  }
  for (auto [by, include] : tree.inclusionsOf(file))
    want(tree, {{by->path, offsetOf(*by, *include)}, need.header}, wants, visited);
}

bool implies(const Conditions &given, const Conditions &required) {
  return std::ranges::includes(given, required);
}

class Placer {
public:
  Placer(const Tree &tree, ArrayRef<Finding> findings) : tree(tree) {
    for (const Finding &finding : findings)
      for (const Edit &edit : finding.edits)
        if (edit.text.empty())
          removed[edit.file].insert({edit.range.begin, edit.range.end});
  }

  /// The new includes so far, each with the offset that it goes at.
  std::vector<Need> added;

  void add(const SourceFile &file, std::map<std::string, std::set<unsigned>> headers) {
    for (auto &[header, uses] : headers)
      std::erase_if(uses, [&](unsigned use) { return has(file, header, use); });
    for (auto &[header, uses] : headers)
      for (auto &[umbrella, umbrellaUses] : headers)
        if (umbrella != header && !umbrellaUses.empty() && provides(umbrella, header))
          umbrellaUses.merge(std::exchange(uses, {}));
    for (bool isBundled : {false, true})
      for (const auto &[header, uses] : headers)
        if (!uses.empty() && Need{.header = header}.isBundled() == isBundled)
          place(file, header, lineFor(file, uses, header.starts_with("tensoriter/")));
  }

  /// Whether `file` has included `header`, or a header that brings it, by the time it reaches
  /// `use`.
  bool has(const SourceFile &file, StringRef header, unsigned use) const {
    llvm::SmallPtrSet<const SourceFile *, 8> visited;
    if (has(file, header, use, file.conditionsAt(use), visited))
      return true;
    // A header may lean on what all its includers have read before it, unless it had ATen itself.
    if (header.starts_with(stable::Folder) && stable::includesUnstable(tree, file))
      return false;
    ArrayRef<Inclusion> inclusions = tree.inclusionsOf(file);
    return !inclusions.empty() && llvm::all_of(inclusions, [&](const Inclusion &inclusion) {
      unsigned offset = offsetOf(*inclusion.by, *inclusion.include);
      visited = {&file};
      Conditions given = inclusion.by->conditionsAt(offset);
      given.merge(file.conditionsAt(use));
      return has(*inclusion.by, header, offset, given, visited);
    });
  }

private:
  void place(const SourceFile &file, const std::string &header, unsigned line) {
    // This one counts on nvcc to have defined __host__.
    auto isHostUnit = [&](const Unit &unit) {
      return unit.language() != Language::Cuda && unit.files.contains(&file);
    };
    if (header == "ATen/cuda/NumericLimits.cuh" && llvm::any_of(tree.units(), isHostUnit) &&
        !has(file, "cuda_runtime.h", line))
      added.push_back({{file.path, line}, "cuda_runtime.h"});
    added.push_back({{file.path, line}, header});
  }

  /// The start of the line to put a new include on.
  unsigned lineFor(const SourceFile &file, const std::set<unsigned> &uses, bool isRuntime) const {
    unsigned first = *uses.begin();
    Conditions common = file.conditionsAt(first);
    for (unsigned use : uses) {
      Conditions here = file.conditionsAt(use);
      std::erase_if(common, [&](const auto &test) { return !implies(here, {test}); });
    }
    // Best is a place as conditional as the uses, so that a CPU-only build gets no CUDA header.
    // Then comes the place of an include that was removed, ahead of the tree's own macros. The
    // runtime has to follow THC.
    std::optional<std::tuple<size_t, bool, unsigned>> best;
    auto consider = [&](const Directive &directive, unsigned inside, bool isInclude) {
      Range text = file.span(directive);
      Conditions conditions = file.conditionsAt(inside);
      if (directive.depth == 0 && text.end <= first && implies(common, conditions))
        best = std::max<decltype(best)>(
            best, {{2 * conditions.size() + isInclude, !isRuntime && isRemoved(file, text.begin),
                    file.lineAt(text.end - 1).end}});
    };
    for (const Include &include : file.includes)
      consider(file.directives[include.directive], offsetOf(file, include), true);
    for (const Branch &branch : file.branches)
      if (!branch.body.empty() && !isGuard(file, branch) &&
          !isRemoved(file, file.span(file.directives[branch.directive]).begin))
        consider(file.directives[branch.directive], branch.body.begin, false);
    return best ? std::get<2>(*best) : topOf(file);
  }

  bool has(const SourceFile &file, StringRef header, unsigned use, const Conditions &given,
           llvm::SmallPtrSetImpl<const SourceFile *> &visited) const {
    // nvcc includes this one by itself.
    if (file.language == Language::Cuda && provides("cuda_runtime.h", header))
      return true;
    for (const Need &line : added)
      if (line.use.file == file.path && line.use.offset <= use && provides(line.header, header) &&
          isReached(file, line.use.offset, given))
        return true;
    return visited.insert(&file).second && llvm::any_of(file.includes, [&](const Include &include) {
             unsigned offset = offsetOf(file, include);
             if (offset > use || isRemoved(file, offset) || !isReached(file, offset, given))
               return false;
             const SourceFile *target = tree.resolve(include);
             if (!target)
               return provides(include.header, header);
             return target->path.ends_with(header) ||
                    has(*target, header, UINT_MAX, given, visited);
           });
  }

  static bool isReached(const SourceFile &file, unsigned offset, const Conditions &given) {
    for (int branch = file.branchAt(offset); branch != None; branch = file.branches[branch].parent)
      if (!isGuard(file, file.branches[branch]) &&
          !implies(given, file.conditionsOf(file.branches[branch])))
        return false;
    return true;
  }

  static bool isGuard(const SourceFile &file, const Branch &branch) {
    size_t next = file.directives[branch.directive].last + 1;
    auto test = file.test(branch);
    return file.directives[branch.directive].first == 0 && test && !test->second &&
           file.spelling(next + 1) == "define" &&
           test->first == "defined " + file.spelling(next + 2).str();
  }

  /// After the licence, and after the include guard or `#pragma once`.
  static unsigned topOf(const SourceFile &file) {
    if (!file.branches.empty() && isGuard(file, file.branches[0]))
      return file.lineAt(file.span(file.directives[1]).end - 1).end;
    Range first = file.lineAt(file.tokens[0].begin);
    return file.spelling(1) == "pragma" ? first.end : first.begin;
  }

  bool isRemoved(const SourceFile &file, unsigned offset) const {
    auto ranges = removed.find(file.path);
    return ranges != removed.end() && ranges->second.contains(offset);
  }

  const Tree &tree;
  llvm::StringMap<llvm::AddressRanges> removed;
};

} // namespace

std::vector<Edit> includeEdits(const Tree &tree, ArrayRef<Finding> findings) {
  Placer placer(tree, findings);
  Wants wants;
  for (const Finding &finding : findings)
    for (const Need &need : finding.needs) {
      std::set<Location> visited;
      if (!need.source || need.source->file == need.use.file)
        want(tree, need, wants, visited);
      else if (!placer.has(tree.file(need.use.file), need.header, need.use.offset))
        want(tree, {*need.source, need.header}, wants, visited);
    }

  // Sources go before their headers, which may lean on what they gain, and after our own.
  auto rank = [&](const SourceFile &file) {
    return Tree::isBundled(file) ? 0 : tree.inclusionsOf(file).empty() ? 1 : 2;
  };
  for (int turn : {0, 1, 2})
    for (const auto &[path, headers] : wants)
      if (rank(tree.file(path)) == turn)
        placer.add(tree.file(path), headers);

  // A header that is already included may lack a helper that is now needed.
  std::vector<Need> reached = placer.added;
  if (llvm::any_of(tree.files(), Tree::isBundled))
    for (const Finding &finding : findings)
      llvm::append_range(reached, finding.needs);
  Bundle bundle(tree, reached);
  std::vector<Edit> edits = bundle.edits();
  for (const Need &need : placer.added) {
    std::string spelled =
        need.isBundled() ? '"' + bundle.pathFor(need) + '"' : '<' + need.header + '>';
    edits.push_back(
        {need.use.file, {need.use.offset, need.use.offset}, "#include " + spelled + "\n"});
  }
  return edits;
}

} // namespace thcm
