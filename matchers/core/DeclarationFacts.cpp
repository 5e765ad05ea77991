// Records the tree's declarations, with their parts as tokens of the file that spells them.
#include "matchers/core/Ast.h"
#include "matchers/core/Declarations.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"

namespace thcm {
namespace {

using namespace clang;

/// Finds locations among the tokens of one file's code, or of one macro's body.
struct Frame {
  const ParsedUnit &unit;
  const SourceFile &file;
  int directive;

  /// The token at `loc`, or else the first or last one of the macro that it comes from.
  std::optional<size_t> token(SourceLocation loc, bool isEnd = false) const {
    const SourceManager &sources = unit.ast().getSourceManager();
    if (std::optional<Location> at = unit.spelled(loc); at && at->file == file.path)
      if (size_t found = file.tokenAt(at->offset);
          found < file.tokens.size() && file.tokens[found].directive == directive)
        return found;
    if (!loc.isMacroID())
      return std::nullopt;
    if (sources.isMacroArgExpansion(loc))
      if (std::optional<size_t> found = token(sources.getImmediateSpellingLoc(loc), isEnd))
        return found;
    CharSourceRange use = sources.getImmediateExpansionRange(loc);
    return token(isEnd ? use.getEnd() : use.getBegin(), isEnd);
  }

  /// Nothing if a macro supplies the bracket.
  std::optional<size_t> bracket(SourceLocation loc, tok::TokenKind kind) const {
    std::optional<size_t> found = loc.isValid() ? token(loc) : std::nullopt;
    return found && file.is(*found, kind) ? found : std::nullopt;
  }
};

Declared::Kind kindOf(const Decl &decl) {
  if (isa<FunctionDecl>(decl))
    return Declared::Function;
  if (isa<VarDecl, FieldDecl>(decl))
    return Declared::Variable;
  if (isa<TagDecl>(decl))
    return isa<EnumDecl>(decl) ? Declared::Enum : Declared::Record;
  if (isa<TypedefNameDecl>(decl))
    return Declared::Alias;
  return isa<EnumConstantDecl>(decl) ? Declared::Enumerator : Declared::Other;
}

std::string scopeOf(const Decl &decl) {
  std::string scope;
  for (const DeclContext *around = decl.getDeclContext(); around; around = around->getParent())
    if (const auto *named = dyn_cast<NamedDecl>(around); named && named->getIdentifier())
      scope.insert(0, (named->getName() + "::").str());
  return scope;
}

template <typename Attribute>
bool isWrittenWith(const Decl &decl) {
  const auto *attribute = decl.getAttr<Attribute>();
  return attribute && !attribute->isImplicit();
}

class Recorder {
public:
  Recorder(const ParsedUnit &unit, Facts &facts)
      : unit(unit), sources(unit.ast().getSourceManager()), facts(facts) {
    // C and C++ then spell a type alike.
    policy.Bool = policy.SuppressTagKeyword = true;
  }

  void visit(const Decl &written, bool isNested) {
    const Decl *decl = &written;
    if (const auto *befriended = dyn_cast<FriendDecl>(decl))
      decl = befriended->getFriendDecl();
    if (const auto *pattern = dyn_cast_or_null<TemplateDecl>(decl))
      decl = pattern->getTemplatedDecl();
    if (!decl || decl->isImplicit() || decl->isInvalidDecl() || !isWorthAFact(*decl))
      return;
    const auto *inside = dyn_cast<DeclContext>(decl);
    bool isBlock = isa<NamespaceDecl, LinkageSpecDecl>(decl);
    if (isBlock)
      recordBlockMacros(*decl);
    else
      record(*decl, written.getSourceRange(), isNested);
    const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(decl);
    if (inside && (!instance || instance->isExplicitSpecialization()))
      for (const Decl *inner : inside->decls())
        if (!inside->isFunctionOrMethod() || isa<FunctionDecl, TagDecl>(inner))
          visit(*inner, isNested || !isBlock);
  }

private:
  static bool isWorthAFact(const Decl &decl) {
    // `struct S *f();` declares S only in passing.
    if (const auto *type = dyn_cast<TagDecl>(&decl))
      return type->isThisDeclarationADefinition() || type->isFreeStanding();
    // Clang does not know where a body that it skipped ends.
    if (const auto *function = dyn_cast<FunctionDecl>(&decl))
      return !function->hasSkippedBody();
    return !isa<EmptyDecl, AccessSpecDecl>(decl);
  }

  /// A macro that opens or closes a namespace is no part of the declaration after it.
  void recordBlockMacros(const Decl &block) {
    if (const auto *linkage = dyn_cast<LinkageSpecDecl>(&block); linkage && !linkage->hasBraces())
      return;
    for (SourceLocation end : {block.getBeginLoc(), block.getEndLoc()})
      if (DeclarationFact fact; end.isMacroID() && frameFor(end, fact)) {
        fact.isFromMacro = true;
        fact.nameFirst = fact.nameLast = fact.first;
        const Location start{fact.file->path, 0};
        // In `EXTERN_C {` the brace is the file's own, and the outline must see it.
        if (!fact.file->is(fact.last + 1, tok::l_brace))
          facts.add(start, std::move(fact));
      }
  }

  /// The code that `range` is expanded in. It also places `fact` there.
  std::optional<Frame> frameFor(SourceRange range, Declared &fact) const {
    CharSourceRange whole = sources.getExpansionRange(range);
    std::optional<Location> begin = unit.spelled(whole.getBegin());
    if (!begin)
      return std::nullopt;
    Frame frame{unit, unit.tree().file(begin->file), None};
    return place(frame, whole.getAsRange(), fact) ? std::optional(frame) : std::nullopt;
  }

  static bool place(const Frame &frame, SourceRange range, Declared &fact) {
    auto first = frame.token(range.getBegin()), last = frame.token(range.getEnd(), /*isEnd=*/true);
    if (!first || !last || *last < *first)
      return false;
    std::tie(fact.file, fact.first, fact.last) = std::tuple(&frame.file, *first, *last);
    return true;
  }

  void record(const Decl &decl, SourceRange range, bool isNested) {
    DeclarationFact fact;
    fact.isNested = isNested;
    if (std::optional<Frame> frame = frameFor(range, fact))
      describe(*frame, decl, range, fact);

    // A function that a macro writes is also declared in that macro's body.
    const auto *function = dyn_cast<FunctionDecl>(&decl);
    FunctionTypeLoc type = function ? function->getFunctionTypeLoc() : FunctionTypeLoc();
    std::optional<Location> open = type ? unit.spelled(type.getLParenLoc()) : std::nullopt;
    if (!open)
      return;
    const SourceFile &file = unit.tree().file(open->file);
    Frame body{unit, file, file.tokens[file.tokenAt(open->offset)].directive};
    if (body.directive != None && place(body, range, fact))
      describe(body, decl, range, fact);
  }

  void describe(const Frame &frame, const Decl &decl, SourceRange range, DeclarationFact fact) {
    const SourceFile &file = frame.file;
    const auto *function = dyn_cast<FunctionDecl>(&decl);
    SourceRange name = function ? function->getNameInfo().getSourceRange() : decl.getLocation();
    fact.kind = kindOf(decl);
    fact.nameFirst = frame.token(name.getBegin()).value_or(fact.first);
    fact.nameLast = frame.token(name.getEnd(), /*isEnd=*/true).value_or(fact.first);
    // One use of a macro holds both its ends.
    fact.isFromMacro =
        frame.directive == None && range.getBegin().isMacroID() &&
        sources.getExpansionLoc(range.getBegin()) == sources.getExpansionLoc(range.getEnd());
    if (const auto *named = dyn_cast<NamedDecl>(&decl);
        fact.kind != Declared::Other && named->getDeclName()) {
      fact.name = fact.isFromMacro ? named->getNameAsString()
                                   : joinedTokens(file, fact.nameFirst, fact.nameLast);
      fact.symbols = {symbolOf(unit, *named)};
      fact.isInternal =
          named->isInAnonymousNamespace() || named->getFormalLinkage() == Linkage::Internal;
    }
    fact.scope = scopeOf(decl);
    fact.isTemplate = decl.isTemplated() || isa<ClassTemplateSpecializationDecl>(decl);
    fact.isMember = decl.getDeclContext()->isRecord();
    fact.isPublic = decl.getAccessUnsafe() == AS_public || decl.getAccessUnsafe() == AS_none;
    fact.isKernel = isWrittenWith<CUDAGlobalAttr>(decl);
    fact.isOnDevice = isWrittenWith<CUDADeviceAttr>(decl);
    fact.isDefinition = fact.kind != Declared::Other;
    if (const LinkageSpecDecl *block = decl.getLexicalDeclContext()->getExternCContext())
      fact.externC = unit.spelled(block->getExternLoc());

    if (function) {
      describeFunction(frame, *function, fact);
    } else if (const auto *type = dyn_cast<TagDecl>(&decl)) {
      fact.isDefinition = type->isThisDeclarationADefinition();
      fact.members = frame.bracket(type->getBraceRange().getBegin(), tok::l_brace);
    } else if (const auto *variable = dyn_cast<VarDecl>(&decl)) {
      fact.isDefinition = variable->isThisDeclarationADefinition() != VarDecl::DeclarationOnly;
    }
    facts.add({file.path, 0}, std::move(fact));
  }

  void describeFunction(const Frame &frame, const FunctionDecl &function, Declared &fact) const {
    fact.isDefinition = function.isThisDeclarationADefinition();
    fact.isVariadic = function.isVariadic();
    fact.isInline = llvm::any_of(function.redecls(), std::mem_fn(&FunctionDecl::isInlineSpecified));
    fact.isTemplate |= function.getTemplatedKind() != FunctionDecl::TK_NonTemplate;
    if (FunctionTypeLoc type = function.getFunctionTypeLoc())
      fact.parameters = frame.bracket(type.getLParenLoc(), tok::l_paren);
    const Stmt *body = function.doesThisDeclarationHaveABody() ? function.getBody() : nullptr;
    if (const auto *guarded = dyn_cast_or_null<CXXTryStmt>(body))
      body = guarded->getTryBlock();
    if (body && fact.parameters && !function.isDefaulted())
      fact.body = frame.bracket(body->getBeginLoc(), tok::l_brace);
    for (const ParmVarDecl *one : function.parameters()) {
      // This leaves a default argument out.
      SourceRange range = one->DeclaratorDecl::getSourceRange();
      Declared::Parameter &parameter = fact.takes.emplace_back();
      parameter.first = frame.token(range.getBegin()).value_or(fact.nameLast);
      parameter.last = frame.token(range.getEnd(), /*isEnd=*/true).value_or(parameter.first);
      // A macro may stand for several parameters, whose names are then not here.
      if (std::optional<size_t> name = frame.token(one->getLocation());
          name && one->getIdentifier() && frame.file.spelling(*name) == one->getName())
        parameter.name = name;
      parameter.types = {
          one->getType().getCanonicalType().getUnqualifiedType().getAsString(policy)};
    }
  }

  const ParsedUnit &unit;
  const SourceManager &sources;
  Facts &facts;
  PrintingPolicy policy = unit.ast().getPrintingPolicy();
};

} // namespace

void observeDeclarations(const ParsedUnit &unit, Facts &facts) {
  Recorder recorder(unit, facts);
  for (const Decl *decl : unit.ast().getTraversalScope())
    recorder.visit(*decl, /*isNested=*/false);
}

} // namespace thcm
