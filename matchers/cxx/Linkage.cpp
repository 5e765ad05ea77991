// A function's linkage must be the same in all its declarations, or the module fails at import.
#include "matchers/core/Declarations.h"
#include "matchers/core/Legacy.h"
#include "matchers/core/Outline.h"
#include "matchers/cxx/Files.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace thcm::cxx {
namespace {

/// `extern "C"`, with a block or before one declaration.
struct Linkage {
  const SourceFile *file;
  size_t first, last;
  bool isBlock;
  /// The functions in it, or in the files that it includes.
  std::vector<const Declared *> functions;
  bool hasTensors = false, goes = false;

  auto names() const { return llvm::map_range(functions, std::mem_fn(&Declared::name)); }
};

bool takesTensors(const Declared &function) {
  for (size_t i = function.first; i < function.body.value_or(function.last); ++i)
    if (isLegacyTensorName(function.file->spelling(i)))
      return true;
  return llvm::any_of(function.takes, [](const Declared::Parameter &parameter) {
    return llvm::any_of(parameter.types, [](StringRef type) {
      type.consume_front("const ");
      return isLegacyTensorName(type.split(' ').first);
    });
  });
}

/// Whether C could know it: a method, for one, has no C linkage wherever it stands.
bool isFreeFunction(const Declared &declared) {
  return declared.kind == Declared::Function && !declared.isMember && !declared.isTemplate;
}

/// No edit of ours reaches such a linkage, so it stays.
bool isCThroughMacro(const Tree &tree, const Declared &function) {
  const SourceFile *file = function.externC ? tree.find(function.externC->file) : nullptr;
  return file && macroAround(*file, file->tokenAt(function.externC->offset));
}

void collect(const RuleContext &context, const SourceFile &file, Range range, Linkage &linkage) {
  const Tree &tree = context.tree();
  ArrayRef<Declared> all = context.declarations().of(file);
  for (const Declared *one = llvm::partition_point(
           all, [&](auto &other) { return other.range().end <= range.begin; });
       one != all.end() && range.overlaps(one->range()); ++one)
    for (const Declared *declared : one->declarators())
      if (isFreeFunction(*declared)) {
        linkage.functions.push_back(declared);
        linkage.hasTensors |= takesTensors(*declared);
      }
  if (&file == linkage.file)
    for (const Include &include : file.includes)
      if (const SourceFile *target = tree.resolve(include);
          target && range.contains(file.span(file.directives[include.directive])))
        for (const SourceFile *inner : tree.unitFor(*target).files)
          if (inner != &file)
            collect(context, *inner, {0, UINT_MAX}, linkage);
}

std::vector<Linkage> linkagesOf(const RuleContext &context) {
  std::vector<Linkage> all;
  for (const SourceFile &file : context.tree().files())
    for (size_t i = 0; context.covers(file) && i + 2 < file.tokens.size(); ++i) {
      if (file.spelling(i) != "extern" || file.spelling(i + 1) != "\"C\"" ||
          context.isEdited(file.at(i)) || context.isHeld(file.at(i)))
        continue;
      // The brace may be on the far side of an #endif.
      size_t last = i + 2;
      while (last + 1 < file.tokens.size() &&
             file.tokens[last].directive != file.tokens[i].directive)
        ++last;
      bool isBlock = file.is(last, tok::l_brace);
      Linkage &linkage =
          all.emplace_back(&file, i, isBlock ? closingBrace(file, last) : last, isBlock);
      collect(context, file, file.span(i, linkage.last), linkage);
    }
  return all;
}

/// The tokens [first, last], with the `#ifdef __cplusplus` that holds nothing else.
Range withGuard(const SourceFile &file, size_t first, size_t last) {
  int branch = file.branchAt(file.tokens[first].begin);
  bool isGuarded = branch != None && file.spelling(last + 2) == "endif" &&
                   file.directives[file.branches[branch].directive].last + 1 == first &&
                   file.conditionsOf(file.branches[branch])["defined __cplusplus"];
  if (isGuarded)
    return withOwnLines(
        file, file.span(file.directives[file.branches[branch].directive].first, last + 2));
  return withOwnLines(file, file.span(first, last));
}

void remove(RuleContext &context, const Linkage &linkage, bool hadCallersInC) {
  const SourceFile &file = *linkage.file;
  size_t first = linkage.first;
  Finding finding{.file = file.path, .range = file.span(first, first + 1), .group = TreeWide};
  if (linkage.isBlock) {
    size_t brace = first + 2;
    while (!file.is(brace, tok::l_brace))
      ++brace;
    finding.remove(withGuard(file, first, brace == first + 2 ? brace : first + 1));
    if (brace != first + 2)
      finding.remove(withGuard(file, brace, brace));
    finding.remove(withGuard(file, linkage.last, linkage.last));
  } else {
    finding.remove(withGuard(file, first, first + 1));
  }
  const auto guessed = llvm::find_if_not(linkage.functions, std::mem_fn(&Declared::isParsed));
  if (!hadCallersInC)
    finding.review("removed, as C cannot pass an at::Tensor; a caller through LuaJIT's FFI or "
                   "ctypes needs new bindings");
  else
    exactIfParsed(finding,
                  guessed == linkage.functions.end() ? *linkage.functions.front() : **guessed,
                  "removed, as the callers of these functions are C++ now");
  context.report(finding);
}

/// The functions that `files` name, other than to declare them.
llvm::StringSet<> usedIn(const RuleContext &context, ArrayRef<const SourceFile *> files) {
  llvm::StringSet<> used;
  for (const SourceFile *file : files) {
    llvm::DenseSet<size_t> declared;
    for (const Declared *function : context.declarations().functions(*file))
      declared.insert(function->nameFirst);
    for (size_t i = 0; i < file->tokens.size(); ++i) {
      if (!file->is(i, tok::raw_identifier) || declared.contains(i) || isAccessed(*file, i))
        continue;
      std::vector<Reference> references = referencesAt(context.facts(), *file, file->tokens[i]);
      if (references.empty() || llvm::any_of(references, [](const Reference &one) {
            return one.entity == Reference::Function;
          }))
        used.insert(file->spelling(i));
    }
  }
  return used;
}

/// A prototype that C++ now reads must say so if its function keeps C's linkage. `settled` are the
/// functions that are C++, and those whose `extern "C"` stays.
void keepC(RuleContext &context, ArrayRef<const SourceFile *> files, const llvm::StringSet<> &used,
           const llvm::StringSet<> &settled, const llvm::StringSet<> &definedAsC) {
  for (const SourceFile *file : files)
    for (const Declared &declared : context.declarations().of(*file)) {
      const auto stays = [&](const Declared *one) {
        return isFreeFunction(*one) && !one->isDefinition && !one->isInternal &&
               !isCThroughMacro(context.tree(), *one) && !one->isFromMacro &&
               !settled.contains(one->name) && !takesTensors(*one);
      };
      std::vector<const Declared *> all = declared.declarators();
      if (!llvm::all_of(all, stays) ||
          llvm::none_of(all, [&](auto *one) { return used.contains(one->name); }))
        continue;
      Finding finding{.file = file->path, .range = file->tokens[declared.first], .group = TreeWide};
      if (file->spelling(declared.first) == "extern")
        finding.insert(finding.range.end, " \"C\"");
      else
        finding.insert(finding.range.begin, "extern \"C\" ");
      context.report(exactIfParsed(finding, declared,
                                   declared.name +
                                       (definedAsC.contains(declared.name)
                                            ? " is defined with a macro for extern \"C\""
                                            : " is defined outside the tree") +
                                       ", so it keeps C's linkage"));
    }
}

void propose(RuleContext &context) {
  auto files = filesLeavingC(context);
  bool portsTensors = llvm::any_of(context.findings(), [](const Finding &finding) {
    return finding.change == Change::Tensors && finding.isPorted();
  });
  if (files.empty() && !portsTensors)
    return;
  llvm::StringSet<> used = usedIn(context, files.getArrayRef()), declaredInC, defined, definedAsC,
                    changed;
  for (const SourceFile &file : context.tree().files())
    for (const Declared *function : context.declarations().functions(file)) {
      if (!isFreeFunction(*function))
        continue;
      if (files.contains(&file))
        declaredInC.insert(function->name);
      // A function of a namespace, or another file's static one, only shares the name.
      if (function->isDefinition && (function->scope.empty() || function->externC) &&
          (!function->isInternal || files.contains(&file)))
        (isCThroughMacro(context.tree(), *function) ? definedAsC : defined).insert(function->name);
    }
  for (StringRef name : defined.keys())
    if (used.contains(name) || declaredInC.contains(name))
      changed.insert(name);

  // cffi's bindings were C too.
  bool hadCallersInC =
      !files.empty() || llvm::any_of(context.tree().files(), [](const SourceFile &file) {
        return file.language == Language::Python;
      });
  // One block that goes changes all its functions, and so their other declarations.
  std::vector<Linkage> linkages = linkagesOf(context);
  for (bool again = true; std::exchange(again, false);)
    for (Linkage &linkage : linkages)
      if (!linkage.goes && ((linkage.hasTensors && portsTensors) ||
                            llvm::any_of(linkage.functions,
                                         [&](auto *one) { return changed.contains(one->name); }))) {
        changed.insert_range(linkage.names());
        again = linkage.goes = true;
      }
  for (const Linkage &linkage : linkages)
    if (linkage.goes)
      remove(context, linkage, hadCallersInC);
    else
      defined.insert_range(linkage.names());

  keepC(context, files.getArrayRef(), used, defined, definedAsC);
}

} // namespace

static Rule linkageRule() {
  return {.name = "cxx/linkage",
          .phase = Phase::Language,
          .summary = "Keeps the linkage of a function the same in all its declarations.",
          .why =
              "`extern \"C\"` was there for callers in C. It goes from the tree's functions once "
              "those are C++, and from any that takes a tensor. A function of a C library gets "
              "it.",
          .before = "#ifdef __cplusplus\nextern \"C\" {\n#endif\nint launch(float *x);\n"
                    "#ifdef __cplusplus\n}\n#endif",
          .after = "int launch(float *x);",
          .limits = "A caller outside the tree, such as ctypes, no longer finds these names.",
          .propose = propose};
}

static const Registration Rules{linkageRule};

} // namespace thcm::cxx
