#include "matchers/core/Outline.h"
#include "matchers/core/Semantics.h"
#include "matchers/cxx/Files.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace thcm::cxx {
namespace {

/// Keywords of C++ that can only be names in C.
constexpr StringRef Reserved =
    "catch class co_await co_return co_yield concept const_cast consteval constexpr constinit "
    "decltype delete dynamic_cast explicit export friend mutable namespace new noexcept nullptr "
    "operator private protected public reinterpret_cast requires static_cast template this throw "
    "try typeid typename using virtual";
/// Those that a header of C's defines as C++ does, so that they are names only if the tree says so.
constexpr StringRef Borrowed =
    "alignas alignof and and_eq bitand bitor bool char16_t char32_t char8_t compl false not not_eq "
    "or or_eq static_assert thread_local true wchar_t xor xor_eq";

constexpr std::pair<StringRef, StringRef> Respelled[] = {{"restrict", "__restrict__"},
                                                         {"register", ""},
                                                         {"auto", ""},
                                                         {"typeof", "__typeof__"},
                                                         {"__auto_type", "auto"},
                                                         {"_Bool", "bool"},
                                                         {"_Static_assert", "static_assert"},
                                                         {"_Thread_local", "thread_local"},
                                                         {"_Noreturn", "[[noreturn]]"},
                                                         {"_Alignas", "alignas"},
                                                         {"_Alignof", "alignof"}};

/// Clang takes these in C++ too, and g++ does not.
constexpr std::pair<StringRef, StringRef> Unported[] = {
    {"_Atomic", "std::atomic"},
    {"stdatomic.h", "std::atomic"},
    {"complex.h", "std::complex"},
    {"__builtin_choose_expr", "overloads"},
    {"__builtin_types_compatible_p", "std::is_same"}};

StringRef directiveOf(const SourceFile &file, size_t token) {
  int directive = file.tokens[token].directive;
  return directive == None ? "" : file.directives[directive].name;
}

/// Whether the word at `token` is code. Of an OpenMP pragma, only what is in parentheses is.
bool isCode(const SourceFile &file, size_t token) {
  if (directiveOf(file, token) != "pragma")
    return !llvm::is_contained({"include", "error", "warning"}, directiveOf(file, token));
  size_t first = file.directives[file.tokens[token].directive].first;
  int depth = 0;
  for (size_t i = first; i < token; ++i)
    depth += file.is(i, tok::l_paren) - file.is(i, tok::r_paren);
  return file.spelling(first + 2) == "omp" && depth > 0 && !file.is(token + 1, tok::l_paren) &&
         file.spelling(token) != "auto" && file.spelling(token - 2) != "default";
}

class Keywords {
public:
  explicit Keywords(RuleContext &context) : context(context), files(filesLeavingC(context)) {
    names.insert_range(llvm::split(Reserved, ' '));
    llvm::StringSet<> borrowed;
    borrowed.insert_range(llvm::split(Borrowed, ' '));
    for (const SourceFile *file : files)
      for (auto [index, token] : llvm::enumerate(file->tokens)) {
        StringRef word = file->slice(token);
        taken.insert(word);
        if (borrowed.contains(word) && isDefinedAt(*file, index))
          names.insert(word);
      }
  }

  void portAll() {
    for (const SourceFile *file : files) {
      // In a header that C++ reads too, a keyword is one.
      bool isOnlyC = isCompiledAsC(context.tree(), *file);
      for (size_t i = 0; i < file->tokens.size(); ++i)
        if (file->is(i, tok::raw_identifier))
          portWord(*file, i, isOnlyC);
        else if (isOnlyC && file->is(i, tok::string_literal) && file->spelling(i - 2) == "_Pragma")
          portPragma(*file, i);
        else if (isOnlyC && file->is(i, tok::string_literal))
          separateSuffix(*file, i);
      for (const Include &include : file->includes)
        if (!context.tree().resolve(include) &&
            (include.header != "complex.h" || usesComplex(*file)))
          reportUnported(*file, include.header, file->directives[include.directive].last);
    }
  }

private:
  /// In C++ that header is harmless, but gives neither C's type nor its unit.
  bool usesComplex(const SourceFile &includer) const {
    return llvm::any_of(context.tree().companions(includer), [](const SourceFile *file) {
      return llvm::any_of(llvm::seq(file->tokens.size()), [&](size_t i) {
        return isCode(*file, i) &&
               llvm::is_contained({"complex", "_Complex", "I", "_Complex_I"}, file->spelling(i));
      });
    });
  }

  bool isDefinedAt(const SourceFile &file, size_t token) const {
    auto isOwn = [](const Reference &one) {
      return one.origin == Origin::Tree && one.role == Reference::Definition;
    };
    unsigned offset = file.tokens[token].begin;
    return ((file.spelling(token - 1) == "define" && isBuilt(context.facts(), file, offset)) ||
            llvm::any_of(context.facts().at<Reference>(file.at(token)), isOwn)) &&
           !isOnlyForC(file, offset);
  }

  std::string renamed(StringRef word) const {
    std::string now = word.str();
    do
      now += '_';
    while (taken.contains(now));
    return now;
  }

  void report(const SourceFile &file, Range word, const std::string &now) {
    Finding finding{.file = file.path, .range = word, .group = TreeWide};
    finding.replace(now.empty() ? withOwnLines(file, word) : word, now);
    context.report(finding.exact(now.empty() ? "removed, as C++ has no " + file.slice(word)
                                             : "now " + llvm::Twine(now)));
  }

  void reportUnported(const SourceFile &file, StringRef word, size_t token) {
    for (auto [form, remedy] : Unported)
      if (word == form && isBuilt(context.facts(), file, file.tokens[token].begin) &&
          !isOnlyForC(file, file.tokens[token].begin))
        context.report(Finding{.file = file.path, .range = file.tokens[token]}.manual(
            "g++ has no " + word + " in C++; use " + remedy));
  }

  void portWord(const SourceFile &file, size_t token, bool isOnlyC) {
    StringRef word = file.spelling(token);
    reportUnported(file, word, token);
    const auto *row = llvm::find_if(Respelled, [&](auto &row) { return row.first == word; });
    bool isName = isOnlyC && names.contains(word);
    bool isKeyword = row != std::end(Respelled) && (isOnlyC || word != "auto") &&
                     file.spelling(token - 1) != "define" &&
                     llvm::is_contained({"", "define"}, directiveOf(file, token));
    // The argument of `THTensor_(new)` is only part of a name.
    bool isPasted =
        file.is(token - 1, tok::l_paren) && file.spelling(token - 2).ends_with("_") &&
        file.is(token + 1, tok::r_paren) && isName &&
        llvm::none_of(context.facts().at<Reference>(file.at(token)),
                      [&](const Reference &one) { return one.end == file.tokens[token].end; });
    if ((isName || isKeyword) && !isPasted && isCode(file, token) &&
        !context.isEdited(file.at(token)) &&
        !file.conditionsAt(file.tokens[token].begin)["defined __cplusplus"])
      report(file, file.tokens[token], isName ? renamed(word) : row->second.str());
  }

  void portPragma(const SourceFile &file, size_t token) {
    constexpr StringRef Head = "#pragma ";
    auto pragma = lexed((Head + file.spelling(token).drop_front().drop_back()).str());
    unsigned shift = file.tokens[token].begin + 1 - Head.size();
    for (auto [index, word] : llvm::enumerate(pragma->tokens))
      if (names.contains(pragma->slice(word)) && isCode(*pragma, index))
        report(file, {word.begin + shift, word.end + shift}, renamed(pragma->slice(word)));
  }

  /// C++ reads `"%"PRId64` as one literal with a suffix.
  void separateSuffix(const SourceFile &file, size_t token) {
    unsigned end = file.tokens[token].begin + file.spelling(token).rfind('"') + 1;
    if (end == file.text.size() || (!llvm::isAlpha(file.text[end]) && file.text[end] != '_') ||
        context.isEdited({file.path, end - 1}))
      return;
    Finding finding{.file = file.path, .range = {end, end}, .group = TreeWide};
    finding.insert(end, " ");
    context.report(finding.exact("C++ would take this macro for a suffix of the string"));
  }

  RuleContext &context;
  const llvm::SetVector<const SourceFile *> files;
  /// The keywords of C++ that are names here, and every word that a new name must not be.
  llvm::StringSet<> names, taken;
};

Rule keywordRule() {
  return {.name = "cxx/keyword",
          .phase = Phase::Language,
          .summary = "Renames what C++ reserves, and respells C's own keywords.",
          .why = "A name such as `new` gets an underscore, or as many as make it unique. `typeof` "
                 "becomes `__typeof__`, as PyTorch builds with no GNU keywords.",
          .before = "float *restrict new = old;",
          .after = "float *__restrict__ new_ = old;",
          .limits = "C's atomics and complex numbers are reported.",
          .propose = [](RuleContext &context) { Keywords(context).portAll(); }};
}

const Registration Rules{keywordRule};

} // namespace
} // namespace thcm::cxx
