#include "matchers/core/Outline.h"
#include "matchers/cxx/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace thcm::cxx {
namespace {

constexpr StringRef Reserved =
    "catch class concept constexpr decltype delete explicit export friend mutable namespace new "
    "noexcept nullptr operator private protected public requires template this throw try typeid "
    "typename using virtual";

constexpr std::pair<StringRef, StringRef> Respelled[] = {{"restrict", "__restrict__"},
                                                         {"register", ""},
                                                         {"_Bool", "bool"},
                                                         {"_Static_assert", "static_assert"},
                                                         {"_Thread_local", "thread_local"},
                                                         {"_Noreturn", "[[noreturn]]"},
                                                         {"_Alignas", "alignas"},
                                                         {"_Alignof", "alignof"}};

bool isCompiledAsC(const Tree &tree, const SourceFile &file) {
  return llvm::all_of(tree.units(), [&](const Unit &unit) {
    return !unit.files.contains(&file) || unit.language() == Language::C;
  });
}

void portFile(RuleContext &context, const SourceFile &file, const llvm::StringSet<> &taken) {
  // In a header that C++ reads too, a keyword is one.
  bool isOnlyC = isCompiledAsC(context.tree(), file);
  for (size_t i = 0; i < file.tokens.size(); ++i) {
    StringRef word = file.spelling(i);
    const auto *row = llvm::find_if(Respelled, [&](auto &row) { return row.first == word; });
    bool isReserved = isOnlyC && llvm::is_contained(llvm::split(Reserved, ' '), word);
    if ((row == std::end(Respelled) && !isReserved) || context.isEdited(file.at(i)) ||
        (file.tokens[i].directive != None && !macroAround(file, i)) ||
        file.spelling(i - 1) == "define" ||
        (file.is(i - 1, tok::l_paren) && file.spelling(i - 2).ends_with("_")) ||
        file.conditionsAt(file.tokens[i].begin)["defined __cplusplus"])
      continue;
    std::string now = (isReserved ? word : row->second).str();
    while (isReserved && taken.contains(now))
      now += '_';
    Finding finding{.file = file.path, .range = file.tokens[i], .group = TreeWide};
    finding.replace(now.empty() ? withOwnLines(file, finding.range) : finding.range, now);
    context.report(
        finding.exact(now.empty() ? "removed, as C++ has no " + word : "now " + llvm::Twine(now)));
  }
}

void propose(RuleContext &context) {
  auto files = filesLeavingC(context);
  llvm::StringSet<> taken;
  for (const SourceFile *file : files)
    for (const Token &token : file->tokens)
      taken.insert(file->slice(token));
  for (const SourceFile *file : files)
    portFile(context, *file, taken);
}

} // namespace

static Rule keywordRule() {
  return {.name = "cxx/keyword",
          .phase = Phase::Language,
          .summary = "Renames what C++ reserves, and respells C's own keywords.",
          .why = "A name such as `new` gets an underscore, or as many as make it unique.",
          .before = "float *restrict new = old;",
          .after = "float *__restrict__ new_ = old;",
          .propose = propose};
}

static const Registration Rules{keywordRule};

} // namespace thcm::cxx
