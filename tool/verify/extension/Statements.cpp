#include "tool/verify/extension/Statements.h"

#include "matchers/core/Syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace thcm::verification {
namespace {

using Form = Statement::Form;

int nesting(tok::TokenKind kind) {
  return llvm::is_contained({tok::l_paren, tok::l_square, tok::l_brace}, kind) -
         llvm::is_contained({tok::r_paren, tok::r_square, tok::r_brace}, kind);
}

/// Reads one run of tokens: the code around the directives, or the body of one macro.
class Reader {
public:
  Reader(const SourceFile &file, std::vector<size_t> tokens, Statements &found)
      : file(file), tokens(std::move(tokens)), found(found) {}

  /// Namespaces and classes need no care: whatever is not a function's body is looked into.
  void readDeclarations() {
    for (size_t start = at; !atEnd();) {
      if (is(tok::l_brace) && startsBody() && !namesClass(start)) {
        readFunction(start);
      } else if (is(tok::l_paren)) {
        at = pastBrackets();
        continue;
      } else if (!llvm::is_contained({tok::l_brace, tok::r_brace, tok::semi}, kind(at++))) {
        continue;
      }
      start = at;
    }
  }

private:
  bool atEnd() const { return at >= tokens.size(); }
  tok::TokenKind kind(size_t index) const {
    return index < tokens.size() ? file.tokens[tokens[index]].kind : tok::eof;
  }
  StringRef word(size_t index) const {
    return index < tokens.size() ? file.spelling(tokens[index]) : "";
  }
  bool is(tok::TokenKind wanted) const { return kind(at) == wanted; }
  bool accept(StringRef wanted) {
    const bool isHere = word(at) == wanted;
    at += isHere;
    return isHere;
  }

  size_t pastBrackets() const {
    size_t end = at;
    for (int depth = 0; end < tokens.size() && (end == at || depth > 0); ++end)
      depth += nesting(kind(end));
    return end;
  }

  /// Whether the brace here opens statements, and not a class or a list of values.
  bool startsBody() const {
    constexpr StringRef Before[] = {")", "]", "const", "noexcept", "override", "mutable"};
    return llvm::is_contained(Before, word(at - 1)) &&
           llvm::any_of(llvm::seq(at, pastBrackets()),
                        [&](size_t index) { return kind(index) == tok::semi; });
  }

  /// A macro may make a class's name, as in `struct THNN_(Sum) {`, which then ends as a function's.
  bool namesClass(size_t start) const {
    return llvm::any_of(llvm::seq(start, at), [&](size_t index) {
      return (word(index) == "struct" || word(index) == "class") &&
             (kind(index + 2) == tok::l_paren || kind(index + 2) == tok::colon);
    });
  }

  int add(Form form, size_t first, unsigned probeAt) {
    found.all.push_back({form, tokens[first], probeAt, onDevice});
    return static_cast<int>(found.all.size()) - 1;
  }

  void readFunction(size_t start) {
    const auto signature = llvm::seq(start, at);
    auto says = [&](StringRef name) {
      return llvm::any_of(signature, [&](size_t index) { return word(index) == name; });
    };
    if (says("constexpr")) {
      at = pastBrackets();
      return;
    }
    // A macro may stand for __device__.
    onDevice = llvm::any_of(signature, [&](size_t index) {
      return word(index).contains_insensitive("device") || word(index) == "__global__";
    });
    const int entry = add(Form::Entry, start, file.tokens[tokens[at]].end);
    for (size_t index : signature)
      found.owners[tokens[index]] = entry;
    readBlock();
  }

  void readBlock() {
    for (++at; !atEnd() && !accept("}");)
      readStatement(Form::InBlock);
  }

  /// A pragma must stay next to its loop, which then counts as part of the statement before.
  int begin(Form form) {
    const int before = file.tokens[tokens[at] - 1].directive;
    if (before != None && file.directives[before].name == "pragma")
      return static_cast<int>(found.all.size()) - 1;
    return add(form, at, file.tokens[tokens[at]].begin);
  }

  void readStatement(Form form) {
    if (atEnd() || is(tok::r_brace) || accept(";") || accept("try"))
      return;
    if (is(tok::l_brace)) {
      readBlock();
    } else if (accept("catch")) {
      at = pastBrackets();
    } else if (accept("else")) {
      readStatement(Form::Branch);
    } else if (word(at) == "case" || kind(at + 1) == tok::colon) {
      while (!atEnd() && !accept(":"))
        ++at;
    } else if (llvm::is_contained<StringRef>({"if", "for", "while", "switch"}, word(at))) {
      readExpression(begin(form), /*isHeader=*/true);
      readStatement(Form::Branch);
    } else if (const int owner = begin(form); accept("do")) {
      readStatement(Form::Branch);
      readExpression(owner, false);
    } else {
      readExpression(owner, false);
    }
  }

  /// Up to its semicolon, or for a header through its parentheses. Lambdas have statements.
  void readExpression(int owner, bool isHeader) {
    for (int depth = 0; !atEnd() && (depth > 0 || !is(tok::r_brace));) {
      if (is(tok::l_brace) && startsBody()) {
        readBlock();
        // A macro that starts a loop ends with its block.
        if (depth == 0 && !llvm::is_contained({tok::semi, tok::l_paren, tok::comma}, kind(at)))
          return;
        continue;
      }
      onDevice |= word(at) == "__device__";
      found.owners[tokens[at]] = owner;
      depth += nesting(kind(at));
      if (kind(at++) == (isHeader ? tok::r_paren : tok::semi) && depth <= 0)
        return;
    }
  }

  const SourceFile &file;
  const std::vector<size_t> tokens;
  Statements &found;
  size_t at = 0;
  bool onDevice = false;
};

/// `#if` and `#else` may each open the same brace. Then only the first branch is read.
std::vector<size_t> codeTokens(const SourceFile &file) {
  std::vector<int> balance(file.branches.size());
  std::vector<size_t> tokens;
  for (auto [index, token] : llvm::enumerate(file.tokens))
    if (token.directive == None) {
      tokens.push_back(index);
      if (const int branch = file.branchAt(token.begin); branch != None)
        balance[branch] += nesting(token.kind);
    }
  llvm::erase_if(tokens, [&](size_t token) {
    const int branch = file.branchAt(file.tokens[token].begin);
    return branch != None && file.branches[branch].previous != None && balance[branch] != 0;
  });
  return tokens;
}

} // namespace

Statements statementsOf(const SourceFile &file) {
  Statements found{.owners = std::vector<int>(file.tokens.size(), None)};
  Reader(file, codeTokens(file), found).readDeclarations();
  // A macro's own statements are left to its uses, unless it defines whole functions.
  for (const Directive &directive : file.directives) {
    size_t first = directive.first + 3;
    if (directive.name != "define" || first >= directive.last)
      continue;
    if (file.is(first, tok::l_paren) && file.tokens[first].begin == file.tokens[first - 1].end)
      first = closing(file, first).value_or(directive.last) + 1;
    if (file.is(first, tok::raw_identifier) && file.is(first + 1, tok::raw_identifier) &&
        file.is(directive.last, tok::r_brace) && file.spelling(first) != "else") {
      const auto body = llvm::seq(first, directive.last + 1);
      Reader(file, {body.begin(), body.end()}, found).readDeclarations();
    }
  }
  return found;
}

} // namespace thcm::verification
