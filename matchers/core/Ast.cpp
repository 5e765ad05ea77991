#include "matchers/core/Ast.h"

#include "matchers/core/Legacy.h"
#include "matchers/core/Macros.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Index/USRGeneration.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/xxhash.h"

namespace thcm {

using namespace clang;

namespace {

/// Follows both ends of a range out of its macros, and into their arguments.
class SpellingFinder {
public:
  explicit SpellingFinder(const ParsedUnit &unit)
      : unit(unit), sources(unit.ast().getSourceManager()) {}

  llvm::SmallVector<Extent, 2> found;

  void visit(SourceLocation first, SourceLocation last) {
    if (first.isInvalid() || last.isInvalid() || llvm::is_contained(seen, std::pair(first, last)))
      return;
    seen.emplace_back(first, last);
    SourceLocation firstParameter, lastParameter, outer;
    bool firstIsArgument = sources.isMacroArgExpansion(first, &firstParameter);
    bool lastIsArgument = sources.isMacroArgExpansion(last, &lastParameter);
    if (firstIsArgument && lastIsArgument && firstParameter == lastParameter)
      visit(sources.getImmediateSpellingLoc(first), sources.getImmediateSpellingLoc(last));
    else if (!firstIsArgument && !lastIsArgument &&
             sources.getFileID(first) == sources.getFileID(last))
      add(first, last);

    if (first.isMacroID() && sources.isAtStartOfImmediateMacroExpansion(first, &outer))
      visit(outer, last);
    if (last.isMacroID() && sources.isAtEndOfImmediateMacroExpansion(after(last), &outer))
      visit(first, outer);
  }

private:
  SourceLocation after(SourceLocation token) const {
    unsigned length =
        Lexer::MeasureTokenLength(sources.getSpellingLoc(token), sources, unit.ast().getLangOpts());
    return token.getLocWithOffset(static_cast<int>(length));
  }

  void add(SourceLocation first, SourceLocation last) {
    std::optional<Location> begin = unit.spelled(first), end = unit.spelled(last);
    if (!begin || !end || end->offset < begin->offset)
      return;
    const SourceFile &file = unit.tree().file(begin->file);
    if (size_t token = file.tokenAt(end->offset); token < file.tokens.size())
      found.push_back({&file, {begin->offset, file.tokens[token].end}});
  }

  const ParsedUnit &unit;
  const SourceManager &sources;
  llvm::SmallVector<std::pair<SourceLocation, SourceLocation>, 8> seen;
};

/// The declaration that `decl` was written as.
const NamedDecl *patternOf(const NamedDecl *decl) {
  decl = decl->getUnderlyingDecl();
  if (const auto *generic = dyn_cast<TemplateDecl>(decl); generic && generic->getTemplatedDecl())
    return generic->getTemplatedDecl();
  const NamedDecl *pattern = nullptr;
  if (const auto *function = dyn_cast<FunctionDecl>(decl))
    pattern = function->getPrimaryTemplate()
                  ? function->getPrimaryTemplate()->getTemplatedDecl()
                  : function->getTemplateInstantiationPattern(/*ForDefinition=*/false);
  else if (const auto *record = dyn_cast<CXXRecordDecl>(decl))
    pattern = record->getTemplateInstantiationPattern();
  return pattern && pattern != decl ? patternOf(pattern) : decl;
}

/// Whether writing to `target` changes only a local variable of `function`.
bool isLocalTo(const Expr *target, const FunctionDecl *function) {
  target = target->IgnoreParenImpCasts();
  if (const auto *member = dyn_cast<MemberExpr>(target); member && !member->isArrow())
    return isLocalTo(member->getBase(), function);
  const auto *use = dyn_cast<DeclRefExpr>(target);
  const auto *variable = use ? dyn_cast<VarDecl>(use->getDecl()) : nullptr;
  return function && variable && variable->hasLocalStorage() &&
         !variable->getType()->isReferenceType() && variable->getDeclContext() == function;
}

const Expr *targetOfWrite(const Stmt &code) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&code); binary && binary->isAssignmentOp())
    return binary->getLHS();
  if (const auto *unary = dyn_cast<UnaryOperator>(&code); unary && unary->isIncrementDecrementOp())
    return unary->getSubExpr();
  const auto *call = dyn_cast<CXXOperatorCallExpr>(&code);
  bool writes = call && (call->isAssignmentOp() || call->getOperator() == OO_PlusPlus ||
                         call->getOperator() == OO_MinusMinus);
  return writes ? call->getArg(0) : nullptr;
}

/// TH's functions that give a value change nothing, unless they make one or work on a GPU.
bool isLegacyQuery(const FunctionDecl &function) {
  StringRef name = function.getIdentifier() ? function.getName() : "";
  return !function.getReturnType()->isVoidType() &&
         llvm::none_of(
             std::array<StringRef, 7>{"_new", "lloc", "Free", "Random", "Atomic", "Apply", "Block"},
             [&](StringRef part) { return name.contains(part); });
}

bool isLibraryQuery(const FunctionDecl &function) {
  if (unsigned builtin = function.getBuiltinID()) {
    const Builtin::Context &builtins = function.getASTContext().BuiltinInfo;
    if (builtins.isConst(builtin) || builtins.isPure(builtin) ||
        builtins.isConstWithoutErrnoAndExceptions(builtin))
      return true;
  }
  // ATen's in-place methods are const too, and end in an underscore.
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  StringRef name = function.getIdentifier() ? function.getName() : "";
  return function.hasAttr<ConstAttr>() || function.hasAttr<PureAttr>() || function.isConstexpr() ||
         name.ends_with("GetErrorString") ||
         (method && !name.ends_with("_") &&
          (method->isConst() || method->getOverloadedOperator() == OO_Subscript));
}

} // namespace

llvm::SmallVector<Extent, 2> spellingsOf(const ParsedUnit &unit, SourceRange code) {
  SpellingFinder finder(unit);
  finder.visit(code.getBegin(), code.getEnd());
  return std::move(finder.found);
}

std::optional<Extent> placeToEdit(const ParsedUnit &unit, const Expr &expression) {
  const Expr *written = expression.IgnoreImpCasts(), *bare = written->IgnoreParenImpCasts();
  for (const Expr *form : {bare, written}) {
    std::optional<Extent> best;
    for (const Extent &extent : spellingsOf(unit, form->getSourceRange()))
      if (!isAllOfMacro(*extent.file, extent.range) &&
          (!best || usesOfParameter(*extent.file, extent.range) > 1))
        best = extent;
    if (best)
      return best;
  }
  return std::nullopt;
}

Symbol symbolOf(const ParsedUnit &unit, const NamedDecl &decl) {
  const NamedDecl *pattern = patternOf(&decl);
  // A USR has only the last part of a path, and changes with each instantiation.
  bool isLinked = pattern->hasExternalFormalLinkage() && !isa<FieldDecl>(pattern);
  std::optional<Location> place =
      isLinked ? std::nullopt : unit.spelled(pattern->getCanonicalDecl()->getLocation());
  SmallString<128> key;
  if (place)
    (place->file + ":" + Twine(place->offset)).toVector(key);
  else if (index::generateUSRForDecl(pattern, key))
    key = pattern->getQualifiedNameAsString();
  return llvm::xxh3_64bits(key);
}

Origin originOf(const ParsedUnit &unit, const NamedDecl &decl) {
  const NamedDecl *pattern = patternOf(&decl);
  // A tree may repeat TH's typedef with no header.
  if (const auto *alias = dyn_cast<TypedefNameDecl>(pattern);
      alias && isLegacyName(alias->getName()))
    if (const TagDecl *tag = alias->getUnderlyingType()->getAsTagDecl();
        tag && (!tag->getDefinition() || originOf(unit, *tag) == Origin::Legacy))
      return Origin::Legacy;
  Origin origin = unit.originOf(pattern->getCanonicalDecl()->getLocation());
  if (origin == Origin::Tree && !isa<NamespaceDecl>(pattern))
    for (const Decl *other : pattern->redecls())
      if (unit.originOf(other->getLocation()) == Origin::Legacy)
        return Origin::Legacy;
  return origin;
}

Precedence precedenceOf(const Expr &expression) {
  const Expr *written = expression.IgnoreUnlessSpelledInSource();
  if (isa<ParenExpr>(expression.IgnoreImplicit()))
    return Precedence::Postfix;
  StringRef symbol;
  if (const auto *binary = dyn_cast<BinaryOperator>(written))
    return precedenceOfOperator(binary->getOpcodeStr()).value_or(Precedence::Assignment);
  if (const auto *unary = dyn_cast<UnaryOperator>(written); unary && !unary->isPostfix())
    symbol = UnaryOperator::getOpcodeStr(unary->getOpcode());
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(written)) {
    symbol = getOperatorSpelling(call->getOperator());
    if (call->getNumArgs() != 1 || symbol == "()")
      return precedenceOfOperator(symbol).value_or(Precedence::Postfix);
  }
  if (!symbol.empty())
    return symbol[0] == '-' || symbol[0] == '+' ? Precedence::Signed : Precedence::Unary;
  if (isa<AbstractConditionalOperator, CXXRewrittenBinaryOperator, CXXThrowExpr>(written))
    return Precedence::Conditional;
  return isa<CStyleCastExpr, UnaryExprOrTypeTraitExpr, CXXNewExpr>(written) ? Precedence::Unary
                                                                            : Precedence::Postfix;
}

bool isLegacyTensor(QualType type) {
  const RecordDecl *record =
      !type.isNull() && type->isPointerType() ? type->getPointeeType()->getAsRecordDecl() : nullptr;
  return record && record->getIdentifier() && isLegacyTensorName(record->getName());
}

Effects EffectFinder::find(const Stmt &code, const FunctionDecl *inside) {
  if (isa<UnaryExprOrTypeTraitExpr, LambdaExpr>(code))
    return Effects::None;
  if (const Expr *target = targetOfWrite(code); target && !isLocalTo(target, inside))
    return Effects::Certain;
  Effects effects = Effects::None;
  if (const auto *call = dyn_cast<CallExpr>(&code))
    effects = ofCalling(call->getDirectCallee());
  else if (isa<CXXNewExpr, CXXDeleteExpr, CXXThrowExpr, RecoveryExpr, VAArgExpr, AsmStmt>(code))
    effects = Effects::Possible;
  for (const Stmt *child : code.children())
    if (child && effects != Effects::Certain)
      effects = std::max(effects, find(*child, inside));
  return effects;
}

Effects EffectFinder::ofCalling(const FunctionDecl *callee) {
  if (!callee)
    return Effects::Possible;
  // A function that calls itself meets this first answer.
  if (auto [entry, isNew] = known.try_emplace(callee, Effects::Possible); !isNew)
    return entry->second;
  const FunctionDecl *definition = nullptr;
  const Stmt *body = callee->getBody(definition);
  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  Origin origin = originOf(unit, *callee);
  Effects effects = Effects::Possible;
  if (origin != Origin::Tree || callee->getBuiltinID() != 0) {
    if (origin == Origin::Legacy ? isLegacyQuery(*callee) : isLibraryQuery(*callee))
      effects = Effects::None;
  } else if (body && !(method && method->isVirtual())) {
    effects = find(*body, definition);
  }
  return known[callee] = effects;
}

} // namespace thcm
