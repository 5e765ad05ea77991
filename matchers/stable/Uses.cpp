#include "matchers/stable/Uses.h"

#include "matchers/core/ParsedUnit.h"
#include "matchers/core/Syntax.h"
#include "matchers/stable/Calls.h"
#include "matchers/stable/Library.h"
#include "matchers/stable/Rows.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

namespace thcm::stable {
namespace {

using namespace clang;

class Finder final : public ConstDynamicRecursiveASTVisitor {
public:
  Finder(const ParsedUnit &unit, Facts &facts) : unit(unit), facts(facts) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitCallExpr(const CallExpr *call) override {
    const FunctionDecl *callee = call->getDirectCallee();
    if (!callee || isa<CXXConversionDecl>(callee) || homeOf(*callee) != Home::Unstable)
      return true;
    const Expr *name = call->getCallee()->IgnoreParenImpCasts();
    called.insert(name);
    const auto *sign = dyn_cast<CXXOperatorCallExpr>(call);
    const auto *plain = dyn_cast<DeclRefExpr>(name);
    const std::optional<Location> place = unit.spelled(sign    ? sign->getOperatorLoc()
                                                       : plain ? plain->getLocation()
                                                               : name->getExprLoc());
    if (!place)
      return true;
    const SourceFile &file = unit.tree().file(place->file);
    const size_t token = file.tokenAt(place->offset);
    // A range-based `for` calls functions that nobody wrote.
    if (!sign && file.spelling(token) != callee->getNameAsString())
      return true;
    if (std::optional<Use> use = useOfCall(unit, *call, file, token))
      facts.add(file.at(token), std::move(*use));
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *use) override {
    return called.contains(use) || named(use->getLocation(), use->getFoundDecl());
  }
  bool VisitOverloadExpr(const OverloadExpr *use) override {
    const NamedDecl *first =
        use->getNumDecls() > 0 ? use->decls_begin()->getUnderlyingDecl() : nullptr;
    const std::optional<Mention> name = first && homeOf(*first) == Home::Unstable
                                            ? tokenOf(use->getNameLoc(), *first)
                                            : std::nullopt;
    const bool isMember = isa<UnresolvedMemberExpr>(use);
    if (!name || (!isMember && !use->getQualifier()))
      return true;
    if (const api::Row *row =
            rowFor(tableName(*first) + (isMember && use->hasExplicitTemplateArgs() ? "<>" : ""))) {
      const SourceFile &file = *name->file;
      Use guess = useOf(
          *row, file.span(isMember ? name->first : qualifierStart(file, name->first), name->first));
      guess.isGuess = true;
      facts.add(name->where(), std::move(guess));
    }
    return true;
  }
  bool VisitTagTypeLoc(TagTypeLoc type) override {
    return named(type.getNameLoc(), type.getDecl());
  }
  bool VisitTypedefTypeLoc(TypedefTypeLoc type) override {
    return named(type.getNameLoc(), type.getDecl());
  }
  bool VisitUsingTypeLoc(UsingTypeLoc type) override {
    return named(type.getNameLoc(), type.getDecl());
  }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc type) override {
    return named(type.getTemplateNameLoc(), type.getTypePtr()->getTemplateName());
  }
  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &argument) override {
    if (argument.getArgument().getKind() == TemplateArgument::Template)
      named(argument.getTemplateNameLoc(), argument.getArgument().getAsTemplate());
    return ConstDynamicRecursiveASTVisitor::TraverseTemplateArgumentLoc(argument);
  }
  bool VisitUsingDecl(const UsingDecl *decl) override {
    return decl->shadows().empty() ||
           named(decl->getLocation(), (*decl->shadow_begin())->getTargetDecl());
  }
  bool VisitUsingDirectiveDecl(const UsingDirectiveDecl *decl) override {
    return drop(*decl, *decl->getNominatedNamespace());
  }
  bool VisitNamespaceAliasDecl(const NamespaceAliasDecl *decl) override {
    return drop(*decl, *decl->getNamespace());
  }

private:
  std::optional<Mention> tokenOf(SourceLocation where, const NamedDecl &decl) const {
    const std::optional<Location> place = unit.spelled(where);
    if (!place)
      return std::nullopt;
    const SourceFile &file = unit.tree().file(place->file);
    const size_t token = file.tokenAt(place->offset);
    if (file.spelling(token) != decl.getNameAsString())
      return std::nullopt;
    return Mention{&file, token, token};
  }

  bool named(SourceLocation where, TemplateName name) {
    const NamedDecl *shadow = name.getAsUsingShadowDecl();
    return named(where, shadow ? shadow : name.getAsTemplateDecl());
  }

  /// `found` may be a using-declaration. One of the tree's is ported, and its uses stay.
  bool named(SourceLocation where, const NamedDecl *found) {
    const Home home = found ? homeOf(*found) : Home::Elsewhere;
    const std::optional<Mention> name =
        home == Home::Elsewhere ? std::nullopt : tokenOf(where, *found);
    if (!name || isa<EnumConstantDecl>(found))
      return true;
    const SourceFile &file = *name->file;
    const NamedDecl &decl = *found->getUnderlyingDecl();
    const Range whole = file.span(qualifierStart(file, name->first), name->first);
    const bool isBare = whole == file.tokens[name->first];
    Use use{.symbol = tableName(decl), .whole = whole};
    if (const api::Row *row = rowFor(use.symbol))
      use = useOf(*row, whole);
    else if (decl.isCXXClassMember() || !StringRef(tableName(*found)).starts_with("at::") ||
             StringRef(use.symbol).starts_with("at::stable::") ||
             (home == Home::Stable && isBare && isa<FunctionDecl>(decl)))
      return true;
    else if (decl.isInStdNamespace())
      use.code = use.symbol;
    else if (homeOf(decl) == Home::Stable)
      use.code = "torch::headeronly::" + decl.getNameAsString();
    else
      use.obstacle = use.symbol;
    facts.add(name->where(), std::move(use));
    return true;
  }

  /// Every name that came through such a declaration is now written in full.
  bool drop(const Decl &decl, const NamespaceDecl &space) {
    const std::string name = tableName(space);
    const auto first = unit.spelled(decl.getBeginLoc()), last = unit.spelled(decl.getEndLoc());
    if (!first || !last ||
        !llvm::is_contained({"at", "pybind11"}, StringRef(name).split("::").first) ||
        name == "at::stable" || name == "at::headeronly")
      return true;
    const SourceFile &file = unit.tree().file(first->file);
    const Range all = file.span(file.tokenAt(first->offset), file.tokenAt(last->offset) + 1);
    facts.add(*first,
              Use{.symbol = file.slice(all).drop_back().str(), .whole = withOwnLines(file, all)});
    return true;
  }

  const ParsedUnit &unit;
  Facts &facts;
  llvm::DenseSet<const Expr *> called;
};

/// Whether the word is what a directive defines or asks about.
bool isOnlyNamed(const SourceFile &file, size_t token) {
  const int index = file.tokens[token].directive;
  return index != None &&
         (file.directives[index].name != "define" || token == file.directives[index].first + 2);
}

/// PyTorch's macros, in every branch and in the bodies of the tree's own.
void findMacros(const ParsedUnit &unit, const SourceFile &file, Facts &facts) {
  Preprocessor &preprocessor = unit.sema().getPreprocessor();
  for (size_t i = 0; i < file.tokens.size(); ++i) {
    const StringRef word = file.spelling(i);
    if (!file.is(i, tok::raw_identifier) || !llvm::isUpper(word[0]) || isOnlyNamed(file, i))
      continue;
    const MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(word));
    if (!macro ||
        homeOf(preprocessor.getSourceManager(), macro->getDefinitionLoc()) != Home::Unstable)
      continue;
    Use use{.symbol = word.str(), .whole = file.tokens[i], .obstacle = word.str()};
    if (const api::Row *row = rowFor(word)) {
      use = useOf(*row, use.whole);
    } else if (std::optional<Call> call = callOf({&file, i, i})) {
      if (const api::Row *called = rowFor(word, std::vector(call->args.size(), api::Type::Any))) {
        use = useOf(*called, file.span(i, call->close));
        use.operands.assign(call->args.begin(), call->args.end());
      }
    }
    facts.add(file.at(i), std::move(use));
  }
}

bool mayUseTensors(const SourceFile &file, Range code) {
  for (size_t i = file.tokenAt(code.begin); i < file.tokenAt(code.end); ++i)
    if ((isAccessed(file, i) && (file.is(i + 1, tok::l_paren) || file.is(i + 1, tok::less))) ||
        llvm::is_contained({"at", "c10", "torch", "Tensor"}, file.spelling(i)))
      return true;
  return false;
}

} // namespace

void observeUses(const ParsedUnit &unit, Facts &facts) {
  Finder(unit, facts).TraverseAST(unit.ast());
  const Tree &tree = unit.tree();
  const SourceManager &sources = unit.ast().getSourceManager();
  if (auto main = unit.spelled(sources.getLocForStartOfFile(sources.getMainFileID())))
    for (const SourceFile *file : tree.unitFor(tree.file(main->file)).files)
      findMacros(unit, *file, facts);
  // The module is to build in its other configurations too, such as without CUDA.
  for (const Location &start : unit.skippedBranches()) {
    const SourceFile &file = tree.file(start.file);
    if (!Tree::isBundled(file) &&
        mayUseTensors(file, file.branches[file.branchAt(start.offset)].body))
      facts.add(start, Wanted{});
  }
}

} // namespace thcm::stable
