#include "tool/frontend/Unincluded.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Preprocessor.h"

namespace thcm {
namespace {

using namespace clang;

class MacroWatcher final : public PPCallbacks {
public:
  MacroWatcher(const ParsedUnit &unit, std::vector<UnincludedFinder::MacroUse> &uses)
      : unit(unit), uses(uses) {}

  void MacroExpands(const clang::Token &name, const MacroDefinition &macro, SourceRange,
                    const MacroArgs *) override {
    if (macro.getMacroInfo() && unit.spelled(name.getLocation()))
      uses.push_back({name.getLocation(), macro.getMacroInfo()->getDefinitionLoc(),
                      name.getIdentifierInfo()->getName()});
  }

private:
  const ParsedUnit &unit;
  std::vector<UnincludedFinder::MacroUse> &uses;
};

class Checker final : public ConstDynamicRecursiveASTVisitor {
public:
  Checker(const ParsedUnit &unit, const IncludeGraph &preamble, const IncludeGraph &own)
      : unit(unit), sources(unit.ast().getSourceManager()), preamble(preamble) {
    const std::string main = pathAt(sources.getLocForStartOfFile(sources.getMainFileID()));
    reached = own.reach({main, IncludeGraph::Implicit});
  }

  std::vector<include::Lack> found;

  bool VisitDeclRefExpr(const DeclRefExpr *use) override {
    return check(use->getLocation(), use->getFoundDecl());
  }
  bool VisitUnresolvedLookupExpr(const UnresolvedLookupExpr *use) override {
    // An instantiation may find an unqualified name through its arguments.
    return !use->getQualifier() || use->getNumDecls() == 0 ||
           check(use->getNameLoc(), *use->decls_begin());
  }
  /// A braced list needs the class of its elements, though nothing names it.
  bool VisitCXXStdInitializerListExpr(const CXXStdInitializerListExpr *list) override {
    const Type *element = list->getSubExpr()->getType()->getBaseElementTypeUnsafe();
    const CXXRecordDecl *made = element->getAsCXXRecordDecl();
    made = made ? made->getDefinition() : nullptr;
    if (made && made->getIdentifier() && made->isFromASTFile() && !made->isInStdNamespace())
      note(list->getBeginLoc(), made->getName(), made->getLocation(), /*isScoped=*/true);
    return true;
  }
  bool VisitTagTypeLoc(TagTypeLoc type) override {
    return check(type.getNameLoc(), type.getDecl());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc type) override {
    return check(type.getNameLoc(), type.getDecl());
  }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc type) override {
    return check(type.getTemplateNameLoc(),
                 type.getTypePtr()->getTemplateName().getAsTemplateDecl());
  }

  void note(SourceLocation use, StringRef name, SourceLocation declaration, bool isScoped) {
    std::optional<Location> place = unit.spelled(use);
    const std::string path = pathAt(declaration);
    if (!place || path.empty() || reached.contains(path) ||
        unit.originOf(declaration) != Origin::Library)
      return;
    auto [header, isNew] = headers.try_emplace(path);
    if (isNew)
      header->second = preamble.publicHeaderFor(path);
    // The C library declares its names in whichever of several headers comes first.
    const bool isCs = !isScoped && !StringRef(header->second).contains('.');
    if (!header->second.empty() && !isCs && told.emplace(place->file, header->second).second)
      found.push_back({*place, name.str(), header->second});
  }

private:
  std::string pathAt(SourceLocation loc) const {
    OptionalFileEntryRef file =
        sources.getFileEntryRefForID(sources.getFileID(sources.getExpansionLoc(loc)));
    return file ? IncludeGraph::pathOf(*file) : "";
  }

  /// Whether the unit's own headers have anything of that name in `scope`.
  bool isReachedIn(const DeclContext &scope, DeclarationName name) const {
    return llvm::any_of(scope.getRedeclContext()->lookup(name), [&](const NamedDecl *one) {
      return llvm::any_of(one->redecls(), [&](const Decl *again) {
        return reached.contains(pathAt(again->getLocation()));
      });
    });
  }

  bool check(SourceLocation use, const NamedDecl *decl) {
    if (!decl || !decl->getIdentifier() || !decl->isFromASTFile())
      return true;
    const DeclContext *scope = decl->getDeclContext()->getRedeclContext();
    if (!scope->isFileContext() || !unit.spelled(use))
      return true;
    // Another overload may serve, and then an include could change which one is called.
    auto [verdict, isNew] = verdicts.try_emplace(decl);
    if (isNew)
      verdict->second = isReachedIn(*scope, decl->getDeclName()) ||
                        isReachedIn(*unit.ast().getTranslationUnitDecl(), decl->getDeclName());
    if (!verdict->second)
      note(use, decl->getName(), decl->getLocation(), !scope->isTranslationUnit());
    return true;
  }

  const ParsedUnit &unit;
  const SourceManager &sources;
  const IncludeGraph &preamble;
  IncludeGraph::Reach reached{};
  llvm::StringMap<std::string> headers;
  llvm::DenseMap<const NamedDecl *, bool> verdicts;
  std::set<std::pair<std::string, std::string>> told;
};

} // namespace

void UnincludedFinder::watch(Preprocessor &preprocessor) {
  own = preamble;
  own.record(preprocessor);
  preprocessor.addPPCallbacks(std::make_unique<MacroWatcher>(unit, macros));
}

std::vector<include::Lack> UnincludedFinder::lacks() const {
  Checker checker(unit, preamble, own);
  for (const MacroUse &macro : macros)
    checker.note(macro.use, macro.name, macro.definition, /*isScoped=*/false);
  checker.TraverseAST(unit.ast());
  return std::move(checker.found);
}

} // namespace thcm
