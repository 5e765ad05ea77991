// A file of the user's tree: its bytes and, for C, C++ and CUDA, its raw tokens and directives.
// Nothing here depends on a preprocessor configuration, so inactive branches and macro bodies are
// as visible as any other code.
#pragma once

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace thcm {

using llvm::StringRef;
namespace tok = clang::tok;

/// The bytes [begin, end) of a file.
struct Range {
  unsigned begin = 0, end = 0;

  bool empty() const { return begin == end; }
  bool contains(unsigned offset) const { return begin <= offset && offset < end; }
  bool contains(Range other) const { return begin <= other.begin && other.end <= end; }
  /// An empty range overlaps only a range that it lies strictly inside.
  bool overlaps(Range other) const { return begin < other.end && other.begin < end; }
  bool operator==(const Range &) const = default;
  void fields(auto &visit) { visit(begin, end); }
};

/// A byte of a file, which is named relative to the tree's root.
struct Location {
  std::string file;
  unsigned offset = 0;

  auto operator<=>(const Location &) const = default;
  void fields(auto &visit) { visit(file, offset); }
};

/// Counted from 1. The column is in bytes, as a compiler's is.
struct Position {
  unsigned line, column;
};

enum class Language { Cuda, Cxx, C, Header, Python, Cython, CMake, Shell, Yaml, Cwrap };

/// The language of the file at `path`, if it is one that a port may touch. Makefiles are `Shell`.
std::optional<Language> languageOf(StringRef path);

constexpr int None = -1;

struct Token : Range {
  /// Keywords are `raw_identifier`, like all other words.
  tok::TokenKind kind;
  /// The directive that holds the token.
  int directive = None;
};

struct Directive {
  /// "include", "define", "ifdef" and so on.
  StringRef name;
  /// The `#` and the last token.
  size_t first, last;
  /// How many braces are open here.
  int depth;
};

struct Include {
  StringRef header;
  bool angled;
  int directive;
};

/// The code between one `#if`, `#elif` or `#else` and the next directive of its group.
struct Branch {
  int directive;
  /// From the branch's first token to the `#` that ends it.
  Range body;
  /// The branch around this one, and the one before it in its group.
  int parent, previous;
};

/// Preprocessor tests, such as "defined WITH_CUDA", and whether each holds.
using Conditions = std::map<std::string, bool>;

class SourceFile {
public:
  SourceFile(std::string path, std::string text, Language language);
  SourceFile(const SourceFile &) = delete;

  /// Relative to the tree's root.
  const std::string path;
  const std::string text;
  const Language language;

  std::vector<Token> tokens;
  std::vector<Directive> directives;
  std::vector<Include> includes;
  std::vector<Branch> branches;

  bool isCode() const { return language <= Language::Header; }
  /// Whether this is one of TH's `generic/` files, which are included once for each dtype.
  bool isGeneric() const { return generic; }

  StringRef slice(Range range) const { return StringRef(text).slice(range.begin, range.end); }
  /// `part` must be a piece of `text` itself, and no copy.
  Range rangeOf(StringRef part) const {
    const auto begin = static_cast<unsigned>(part.data() - text.data());
    return {begin, static_cast<unsigned>(begin + part.size())};
  }
  Range span(size_t first, size_t last) const { return {tokens[first].begin, tokens[last].end}; }
  Range span(const Directive &directive) const { return span(directive.first, directive.last); }
  Location at(size_t token) const { return {path, tokens[token].begin}; }

  /// These two accept any index, so that a caller can look past either end.
  StringRef spelling(size_t token) const {
    return token < tokens.size() ? slice(tokens[token]) : "";
  }
  bool is(size_t token, tok::TokenKind kind) const {
    return token < tokens.size() && tokens[token].kind == kind;
  }
  /// The first token that ends after `offset`.
  size_t tokenAt(unsigned offset) const;

  Position position(unsigned offset) const;
  /// The line that holds `offset`, with its line ending and without a byte order mark.
  Range lineAt(unsigned offset) const;
  StringRef indentAt(unsigned offset) const;
  /// The ending of the first line, which new lines take.
  StringRef newline() const;

  /// The innermost branch that holds `offset`.
  int branchAt(unsigned offset) const;
  /// The start of a branch's body, or of the file for `None`.
  Location startOf(int branch) const {
    return {path, branch == None ? 0 : branches[branch].body.begin};
  }
  /// What a branch's own directive tests, and the outcome that enters it. `#else` tests nothing.
  std::optional<std::pair<std::string, bool>> test(const Branch &branch) const;
  /// What must hold to enter `branch` from the code around its group.
  Conditions conditionsOf(const Branch &branch) const;
  /// What must hold for the compiler to see `offset`.
  Conditions conditionsAt(unsigned offset) const;

private:
  void lex();
  void readDirectives();
  void readInclude(int directive);

  std::vector<unsigned> lineStarts;
  bool generic = false;
};

} // namespace thcm
