#include "matchers/state/Declarations.h"

#include "matchers/core/Ast.h"
#include "matchers/core/Match.h"

namespace thcm::state {
namespace {

using namespace clang;
using namespace clang::ast_matchers;

/// At a use of a THCState variable or parameter.
struct StateUse {
  static constexpr StringRef Kind = "state/use";
  /// A global goes by its name, since each file declares it anew.
  std::string global;
  Location local;
  void fields(auto &visit) { visit(global, local); }
};

std::optional<size_t> enclosingParenthesis(const SourceFile &file, size_t token) {
  int depth = 0;
  for (auto i = previous(file, token); i; i = previous(file, *i)) {
    if (file.is(*i, tok::semi) || file.is(*i, tok::l_brace) || file.is(*i, tok::r_brace))
      break;
    depth += file.is(*i, tok::r_paren) - file.is(*i, tok::l_paren);
    if (depth < 0)
      return i;
  }
  return std::nullopt;
}

/// The tokens in which a name that is declared at `token` can be used: to the end of its block.
std::pair<size_t, size_t> scopeOf(const Declaration &declaration) {
  const SourceFile &file = declaration.file();
  size_t end = declaration.last + 1;
  for (int depth = 0; end < file.tokens.size() && depth >= 0; ++end) {
    depth += file.is(end, tok::l_brace) - file.is(end, tok::r_brace);
    if (declaration.list && depth == 0 && (file.is(end, tok::semi) || file.is(end, tok::r_brace)))
      break;
  }
  return {declaration.last + 1, end};
}

bool isState(const ParmVarDecl *parameter) {
  const CXXRecordDecl *record = parameter->getType()->getPointeeCXXRecordDecl();
  return record && record->getIdentifier() && record->getName() == "THCState";
}

/// Whether an overload beside `function`, or one that its arguments bring in from their
/// namespaces, takes as many arguments as `function` will.
bool hasRival(const FunctionDecl &function) {
  llvm::SetVector<const DeclContext *> scopes;
  scopes.insert(function.getDeclContext()->getRedeclContext());
  for (const ParmVarDecl *parameter : function.parameters())
    if (const auto *record = parameter->getType().getNonReferenceType()->getAsCXXRecordDecl();
        record && !isa<CXXMethodDecl>(function))
      scopes.insert(record->getEnclosingNamespaceContext());
  auto isRival = [&](const NamedDecl *found) {
    const FunctionDecl *other = found->getUnderlyingDecl()->getAsFunction();
    const auto *constructor = dyn_cast_or_null<CXXConstructorDecl>(other);
    return other && !(constructor && constructor->isCopyOrMoveConstructor()) &&
           llvm::none_of(other->parameters(), isState) &&
           other->getMinRequiredArguments() < function.getNumParams() &&
           (other->isVariadic() || other->getNumParams() + 1 >= function.getMinRequiredArguments());
  };
  return llvm::any_of(scopes, [&](const DeclContext *scope) {
    return llvm::any_of(scope->lookup(function.getDeclName()), isRival);
  });
}

} // namespace

std::optional<Declaration> declarationAt(const Mention &type) {
  static constexpr StringRef Specifiers[] = {"const", "extern", "static", "struct", "\"C\""};
  const SourceFile &file = *type.file;
  Declaration declaration{type, type.first, type.last + 1};
  if (!file.is(declaration.last, tok::star))
    return std::nullopt;
  while (llvm::is_contained(Specifiers, file.spelling(declaration.first - 1)))
    --declaration.first;
  declaration.last += file.spelling(declaration.last + 1) == "const";
  if (file.is(declaration.last + 1, tok::raw_identifier))
    declaration.name = ++declaration.last;
  declaration.list = enclosingParenthesis(file, declaration.first);

  size_t next = declaration.last + 1;
  if (declaration.list)
    return file.is(next, tok::comma) || file.is(next, tok::r_paren) ? std::optional(declaration)
                                                                    : std::nullopt;
  if (file.is(next, tok::equal))
    while (next < file.tokens.size() && !file.is(next, tok::semi) && !file.is(next, tok::comma))
      declaration.last = next++;
  return declaration.name && file.is(next, tok::semi) ? std::optional(declaration) : std::nullopt;
}

void observeStates(const ParsedUnit &unit, Facts &facts) {
  auto state = varDecl(hasType(hasCanonicalType(pointsTo(recordDecl(hasName("::THCState"))))));
  forEachMatch<VarDecl>(unit, state, [&](const VarDecl &variable) {
    if (std::optional<Location> name = unit.spelled(variable.getLocation()))
      facts.add(*name, StateVariable{variable.isFileVarDecl()});
  });
  auto taker = functionDecl(hasAnyParameter(state));
  auto addFunction = [&](SourceLocation close, const FunctionDecl &function, bool isRivalled) {
    if (std::optional<Location> where = unit.spelled(close))
      facts.add(*where, StateFunction{function.getNameAsString(), symbolOf(unit, function),
                                      isRivalled, function.getIdentifier() != nullptr});
  };
  forEachMatch<FunctionDecl>(unit, taker, [&](const FunctionDecl &function) {
    if (FunctionTypeLoc type = function.getFunctionTypeLoc())
      addFunction(type.getRParenLoc(), function,
                  unit.ast().getLangOpts().CPlusPlus && hasRival(function));
  });
  forEachMatch<CallExpr>(unit, callExpr(callee(taker)), [&](const CallExpr &call) {
    if (unit.expanded(call.getDirectCallee()->getLocation()))
      addFunction(call.getRParenLoc(), *call.getDirectCallee(), false);
  });
  forEachMatch<CXXConstructExpr>(
      unit, cxxConstructExpr(hasDeclaration(taker)), [&](const CXXConstructExpr &call) {
        addFunction(call.getParenOrBraceRange().getEnd(), *call.getConstructor(), false);
      });
  forEachMatch<DeclRefExpr>(unit, declRefExpr(to(state)), [&](const DeclRefExpr &use) {
    const auto &variable = *cast<VarDecl>(use.getDecl());
    auto where = unit.spelled(use.getLocation()), declared = unit.spelled(variable.getLocation());
    // A lambda's implicit capture is not spelled, and goes with the uses inside it.
    if (where && declared &&
        unit.tree()
            .file(where->file)
            .slice({where->offset, UINT_MAX})
            .starts_with(variable.getName()))
      facts.add(*where, variable.isFileVarDecl() ? StateUse{.global = variable.getName().str()}
                                                 : StateUse{.local = *declared});
  });
}

Uses::Uses(const RuleContext &context) : context(context) {
  for (const Location &place : context.facts().places<StateUse>())
    for (const StateUse &use : context.facts().at<StateUse>(place))
      if (use.global.empty())
        ofLocals.emplace(use.local, place);
      else
        ofGlobals.emplace(use.global, place);
}

std::vector<Location> Uses::all() const {
  std::vector<Location> places = context.facts().places<StateUse>();
  for (const SourceFile &file : context.tree().files())
    for (size_t i = 0; context.covers(file) && i < file.tokens.size(); ++i)
      if (file.spelling(i) == "state" && file.is(i - 1, tok::l_paren) &&
          file.spelling(i - 2).starts_with("TH"))
        places.push_back(file.at(i));
  return places;
}

std::vector<Location> Uses::of(const Declaration &declaration) const {
  std::vector<Location> uses;
  if (!declaration.name)
    return uses;
  const Facts &facts = context.facts();
  const SourceFile &file = declaration.file();
  StringRef name = file.spelling(*declaration.name);
  Location declared = file.at(*declaration.name);
  bool isGlobal =
      llvm::any_of(facts.at<StateVariable>(declared), std::mem_fn(&StateVariable::isGlobal));
  // A definition serves the whole program, and any other declaration only the files that see it.
  bool isDefinition =
      file.spelling(declaration.first) != "extern" && file.spelling(declaration.first) != "static";
  llvm::append_range(uses,
                     llvm::make_second_range(llvm::make_range(ofLocals.equal_range(declared))));
  if (isGlobal) {
    auto companions = context.tree().companions(file);
    for (const auto &[global, place] : llvm::make_range(ofGlobals.equal_range(name.str())))
      if (isDefinition || companions.contains(context.tree().find(place.file)))
        uses.push_back(place);
  }

  for (auto [i, end] = scopeOf(declaration); i < end; ++i)
    if (file.spelling(i) == name &&
        !facts.has<Compiled>(file.startOf(file.branchAt(file.tokens[i].begin))))
      uses.push_back(file.at(i));
  return uses;
}

bool getsState(const SourceFile &file, Range value) {
  size_t last = file.tokenAt(value.end - 1);
  return file.is(last, tok::r_paren) &&
         (file.spelling(last - 2) == "lazyInitCUDA" || file.spelling(last - 2) == "getTHCState");
}

} // namespace thcm::state
