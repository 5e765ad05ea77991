// A function's linkage must be the same in all its declarations, or the module fails at import.
#include "matchers/core/Legacy.h"
#include "matchers/core/Outline.h"
#include "matchers/cxx/Files.h"

#include "llvm/ADT/StringSet.h"

namespace thcm::cxx {
namespace {

/// `extern "C"`, with a block or before one declaration.
struct Linkage {
  const SourceFile *file;
  size_t first, last;
  bool isBlock;
  /// The functions in it, or in the files that it includes.
  std::vector<std::string> functions;
  bool hasTensors = false, goes = false;
};

void collect(const Tree &tree, const SourceFile &file, Range range, Linkage &linkage) {
  for (const Declared &declared : outlineOf(file)) {
    if (!range.overlaps(declared.range()) || !declared.parameters)
      continue;
    linkage.functions.push_back(declared.names.front());
    for (size_t i = declared.first; i < declared.body.value_or(declared.last); ++i)
      linkage.hasTensors |= isLegacyTensorName(file.spelling(i));
  }
  if (&file == linkage.file)
    for (const Include &include : file.includes)
      if (const SourceFile *target = tree.resolve(include);
          target && range.contains(file.span(file.directives[include.directive])))
        for (const SourceFile *inner : tree.unitFor(*target).files)
          if (inner != &file)
            collect(tree, *inner, {0, UINT_MAX}, linkage);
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
      collect(context.tree(), file, file.span(i, linkage.last), linkage);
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
  context.report(hadCallersInC
                     ? finding.exact("removed, as the callers of these functions are C++ now")
                     : finding.review("removed, as C cannot pass an at::Tensor; a caller through "
                                      "LuaJIT's FFI or ctypes needs new bindings"));
}

/// A function that the tree declares, calls and does not define is a C library's.
void keepLibraryFunctions(RuleContext &context, ArrayRef<const SourceFile *> files,
                          const llvm::StringSet<> &settled) {
  llvm::StringMap<int> uses;
  for (const SourceFile *file : files)
    for (const Token &token : file->tokens)
      ++uses[file->slice(token)];
  for (const SourceFile *file : files)
    for (const Declared &declared : outlineOf(*file)) {
      StringRef name = declared.parameters ? StringRef(declared.names.front()) : "";
      bool takesTensors = declared.file->slice(declared.head()).contains("Tensor");
      if (name.empty() || declared.body || settled.contains(name) || takesTensors ||
          uses.lookup(name) < 2 || declared.headHas("typedef") || declared.headHas("template") ||
          name == name.upper())
        continue;
      Finding finding{.file = file->path, .range = file->tokens[declared.first], .group = TreeWide};
      if (file->spelling(declared.first) == "extern")
        finding.insert(finding.range.end, " \"C\"");
      else
        finding.insert(finding.range.begin, "extern \"C\" ");
      context.report(finding.exact(name + " is defined outside the tree, so it keeps C's linkage"));
    }
}

void propose(RuleContext &context) {
  auto files = filesLeavingC(context);
  bool portsTensors = llvm::any_of(context.findings(), [](const Finding &finding) {
    return finding.change == Change::Tensors && finding.isPorted();
  });
  if (files.empty() && !portsTensors)
    return;
  llvm::StringSet<> defined, changed;
  for (const SourceFile &file : context.tree().files())
    for (const Declared &declared : outlineOf(file))
      if (declared.body)
        defined.insert(declared.names.front());
  for (const SourceFile *file : files)
    for (const Token &token : file->tokens)
      if (defined.contains(file->slice(token)))
        changed.insert(file->slice(token));

  // cffi's bindings were C too.
  bool hadCallersInC =
      !files.empty() || llvm::any_of(context.tree().files(), [](const SourceFile &file) {
        return file.language == Language::Python;
      });
  // One block that goes changes all its functions, and so their other declarations.
  std::vector<Linkage> linkages = linkagesOf(context);
  for (bool again = true; std::exchange(again, false);)
    for (Linkage &linkage : linkages)
      if (!linkage.goes &&
          ((linkage.hasTensors && portsTensors) ||
           llvm::any_of(linkage.functions, [&](auto &name) { return changed.contains(name); }))) {
        changed.insert_range(linkage.functions);
        again = linkage.goes = true;
      }
  for (const Linkage &linkage : linkages)
    if (linkage.goes)
      remove(context, linkage, hadCallersInC);
    else
      defined.insert_range(linkage.functions);

  keepLibraryFunctions(context, files.getArrayRef(), defined);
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
