// In C a compound literal is an object that lasts to the end of its block. g++ makes a temporary of
// it, and refuses to take its address.
#include "matchers/cxx/Repairs.h"
#include "matchers/tensor/Ast.h"

#include "clang/AST/ParentMapContext.h"

namespace thcm::cxx {
namespace {

using namespace clang;

struct Literal : Request {
  static constexpr StringRef Kind = "cxx/compound-literal";
};

/// Where a declaration could go, and what stands between that place and a literal.
struct Surroundings {
  /// The start of the statement, if it is one of a block, or of the declaration at file scope.
  SourceLocation start;
  /// Whether the literal is evaluated after something else in the statement, or not at all.
  bool isSequenced = false;
  /// Whether it is in the head of a loop.
  bool isRepeated = false;
};

bool hasLabel(const Stmt *code) {
  return code && (isa<LabelStmt>(code) || llvm::any_of(code->children(), hasLabel));
}

class Literals final : public Finder {
public:
  using Finder::Finder;

  bool VisitFunctionDecl(const FunctionDecl *function) override {
    if (function->doesThisDeclarationHaveABody())
      mayJump = hasLabel(function->getBody());
    return true;
  }

  bool VisitCompoundLiteralExpr(const CompoundLiteralExpr *literal) override {
    auto spellings = spellingsOf(unit, literal->getSourceRange());
    if (literal->containsErrors() || !isUsedAsObject(*literal) || spellings.empty())
      return true;
    const Extent &code = spellings[0];
    std::vector<Repair> options;
    std::optional<Repair> temporary = asTemporary(*literal, code);
    // A jump may not pass the new declaration.
    if (temporary && temporary->status == Status::Exact && mayJump && !literal->isFileScope())
      options.push_back(*std::exchange(temporary, std::nullopt));
    for (const std::optional<Repair> &option : {asVariable(*literal, code), temporary})
      if (option)
        options.push_back(*option);
    options.push_back(Repair::manual("this compound literal would end with its expression in C++; "
                                     "declare a variable for it"));
    request<Literal>(code, std::move(options));
    return true;
  }

private:
  bool isUsedAsObject(const Expr &value) const {
    DynTypedNodeList parents = ast.getParents(value);
    const Expr *parent = parents.empty() ? nullptr : parents[0].get<Expr>();
    if (isa_and_present<ParenExpr, MemberExpr>(parent))
      return isUsedAsObject(*parent);
    if (const auto *cast = dyn_cast_or_null<ImplicitCastExpr>(parent))
      return cast->getCastKind() == CK_ArrayToPointerDecay;
    // The written form of a list has no casts in it.
    if (isa_and_present<InitListExpr, DesignatedInitExpr>(parent))
      return value.getType()->isArrayType();
    return isa_and_present<UnaryOperator, BinaryOperator>(parent);
  }

  Surroundings surroundingsOf(const Expr &literal) const {
    Surroundings found;
    for (DynTypedNode node = DynTypedNode::create(literal);;) {
      DynTypedNodeList parents = ast.getParents(node);
      if (parents.empty())
        return found;
      const DynTypedNode parent = parents[0];
      const auto *code = node.get<Stmt>(), *outer = parent.get<Stmt>();
      if (parent.get<TranslationUnitDecl>() || isa_and_present<CompoundStmt>(outer)) {
        // The next case of a switch would jump past the declaration.
        if (!outer || !isa_and_present<SwitchStmt>(userOf(*outer)))
          found.start = node.getSourceRange().getBegin();
        return found;
      }
      if (const auto *binary = dyn_cast_or_null<BinaryOperator>(outer))
        found.isSequenced |=
            (binary->isLogicalOp() || binary->isCommaOp()) && code == binary->getRHS();
      else if (const auto *group = dyn_cast_or_null<DeclStmt>(outer))
        found.isSequenced |= node.get<Decl>() != *group->decl_begin();
      else if (isa_and_present<AbstractConditionalOperator, IfStmt, SwitchStmt>(outer))
        found.isSequenced |= code != *outer->child_begin();
      else if (const auto *loop = dyn_cast_or_null<ForStmt>(outer))
        found.isRepeated |= code != loop->getInit();
      else if (isa_and_present<WhileStmt, DoStmt, LabelStmt, SwitchCase>(outer))
        found.isRepeated = true;
      node = parent;
    }
  }

  std::optional<Repair> asVariable(const CompoundLiteralExpr &literal, const Extent &code) const {
    Surroundings around = surroundingsOf(literal);
    bool isConstant = literal.getInitializer()->isConstantInitializer(ast, false);
    if (around.isRepeated || (around.isSequenced && !isConstant))
      return std::nullopt;
    const SourceFile &file = *code.file;
    size_t open = file.tokenAt(code.range.begin);
    std::optional<size_t> close = closing(file, open);
    std::optional<unsigned> start;
    for (const Extent &token : spellingsOf(unit, around.start))
      if (token.file == &file && token.range.begin <= code.range.begin &&
          directiveAt(token) == directiveAt(code))
        start = token.range.begin;
    if (!start || !file.is(open, tok::l_paren) || !close)
      return std::nullopt;

    // The name goes before the first [ of a plain type.
    size_t suffix = open + 1;
    while (suffix < *close && !file.is(suffix, tok::l_square) && !file.is(suffix, tok::l_paren))
      ++suffix;
    std::vector<Piece> pieces = {{literal.isFileScope() ? "static " : ""}};
    if (file.is(suffix, tok::l_paren)) {
      llvm::append_values(pieces, Piece{"__typeof__(", file.span(open + 1, *close - 1)},
                          Piece{") @"});
    } else {
      pieces.push_back({"", file.span(open + 1, suffix - 1)});
      bool endsInStar = file.is(suffix - 1, tok::star) && !tensor::holdsTensor(literal.getType());
      pieces.push_back(
          {endsInStar ? "@" : " @", suffix < *close ? file.span(suffix, *close - 1) : Range()});
    }
    pieces.push_back({" = ", {file.tokens[*close + 1].begin, code.range.end}});
    pieces.push_back({";" + lineBreak(file, *start)});
    Repair repair = Repair::exact("now a variable, which lasts to the end of the block as it did");
    repair.stem = "literal";
    return repair.collage({*start, *start}, std::move(pieces)).collage(code.range, {{"@"}});
  }

  /// Whether `code` does anything with `pointer` but read and write through it.
  bool mayKeep(const Stmt *code, const ParmVarDecl &pointer) const {
    if (const auto *use = dyn_cast_or_null<DeclRefExpr>(code); use && use->getDecl() == &pointer) {
      const auto *user = dyn_cast_or_null<Expr>(userOf(*use));
      const auto *unary = dyn_cast_or_null<UnaryOperator>(user);
      if (!isa_and_present<ArraySubscriptExpr, MemberExpr>(user) &&
          (!unary || unary->getOpcode() != UO_Deref))
        return true;
      const auto *outer = dyn_cast_or_null<UnaryOperator>(userOf(*user));
      return user->getType()->isArrayType() || (outer && outer->getOpcode() == UO_AddrOf);
    }
    return code && llvm::any_of(code->children(),
                                [&](const Stmt *child) { return mayKeep(child, pointer); });
  }

  /// For a literal that is only an argument, or is only indexed.
  std::optional<Repair> asTemporary(const CompoundLiteralExpr &literal, const Extent &code) const {
    const Expr *argument = &literal;
    if (const auto *address = dyn_cast_or_null<UnaryOperator>(userOf(literal)))
      argument = address;
    const Stmt *user = userOf(*argument);
    const auto *call = dyn_cast_or_null<CallExpr>(user);
    if (!call && !isa_and_present<ArraySubscriptExpr>(user))
      return std::nullopt;
    bool isKept = call != nullptr;
    if (const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr) {
      isKept = originOf(unit, *callee) == Origin::Tree || call->getType()->isPointerType();
      if (const FunctionDecl *definition = callee->getDefinition())
        for (auto [given, parameter] : llvm::zip(call->arguments(), definition->parameters()))
          if (given->IgnoreParenImpCasts() == argument)
            isKept = mayKeep(definition->getBody(), *parameter);
    }
    Repair repair = isKept ? Repair::review("now lasts only for this statement; declare a variable "
                                            "if the function keeps the pointer")
                           : Repair::exact("now a temporary, which lasts as long as it is used");
    return repair.need(Helpers).wrap(code.range, "aten_compat::lvalue(", ")");
  }

  bool mayJump = false;
};

Rule literalRule() {
  return {.name = "cxx/compound-literal",
          .phase = Phase::Language,
          .summary = "Gives a variable to each compound literal whose address is used.",
          .why = "In C it lasts to the end of its block. g++ makes a temporary of it, and refuses "
                 "to take its address.",
          .before = "long total = sum((long[]){n, 2});",
          .after = "long literal[] = {n, 2};\nlong total = sum(literal);",
          .limits = "Where no declaration can go before it, an argument stays a temporary. Any "
                    "other such literal is reported.",
          .observe = observeC<Literals>,
          .propose = repairAll<Literal>};
}

const Registration Rules{literalRule};

} // namespace
} // namespace thcm::cxx
