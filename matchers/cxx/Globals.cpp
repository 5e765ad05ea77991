// What C and its linker did with the definitions at file scope.
#include "matchers/cxx/Repairs.h"
#include "matchers/tensor/Ast.h"

#include "clang/Basic/SourceManager.h"

namespace thcm::cxx {
namespace {

using namespace clang;

/// A repair that one unit can tell is needed.
struct Definition : Request {
  static constexpr StringRef Kind = "cxx/global";
};

/// At a declaration that the linker may match with those of other units.
struct Linked {
  static constexpr StringRef Kind = "cxx/linked";
  std::string name, unit;
  bool isDefinition;
  /// What it needs if another unit defines the name, and if another only declares it.
  std::vector<Request> ifDefined, ifDeclared;
  void fields(auto &visit) { visit(name, unit, isDefinition, ifDefined, ifDeclared); }
};

class Globals final : public Finder {
public:
  using Finder::Finder;

  bool VisitVarDecl(const VarDecl *variable) override {
    std::optional<Extent> code = spellingOf(variable->getSourceRange());
    if (!code || isa<ParmVarDecl>(variable) || !variable->getIdentifier() ||
        originOf(unit, *variable) != Origin::Tree)
      return true;
    Linked linked{variable->getName().str(), mainFile(), !variable->hasExternalStorage()};
    if (!ast.getLangOpts().CPlusPlus && linked.isDefinition)
      checkDefinition(*variable, *code, linked);
    if (variable->hasExternalFormalLinkage())
      facts.add(code->start(), std::move(linked));
    return true;
  }

  // In C this is the definition that other units call. C++ may not emit an inline function.
  bool VisitFunctionDecl(const FunctionDecl *function) override {
    if (ast.getLangOpts().CPlusPlus || !function->isInlineSpecified() ||
        !function->isExternallyVisible() || !function->doesThisDeclarationHaveABody() ||
        !function->isInlineDefinitionExternallyVisible())
      return true;
    std::optional<Extent> head = spellingOf({function->getBeginLoc(), function->getLocation()});
    if (!head || head->file->language != Language::C)
      return true;
    const SourceFile &file = *head->file;
    for (size_t i = file.tokenAt(head->range.begin); i < file.tokenAt(head->range.end); ++i)
      if (file.spelling(i).trim('_') == "inline")
        request<Definition>(*head,
                            {Repair::exact("no longer inline, so that other files can link "
                                           "with it as they did")
                                 .replace({file.tokens[i].begin, file.tokens[i + 1].begin}, "")});
    return true;
  }

  // A struct with a tensor has a destructor now, and the linker keeps one for each name.
  bool VisitRecordDecl(const RecordDecl *record) override {
    const NamedDecl *named =
        record->getIdentifier()
            ? record
            : static_cast<const NamedDecl *>(record->getTypedefNameForAnonDecl());
    std::optional<Extent> code = spellingOf(record->getSourceRange());
    if (ast.getLangOpts().CPlusPlus || !named || !code || code->file->language != Language::C ||
        !record->isThisDeclarationADefinition() || !record->isFirstDecl() ||
        !record->getLexicalDeclContext()->isTranslationUnit() ||
        !tensor::holdsTensor(ast.getCanonicalTagType(record)))
      return true;
    Repair repair = Repair::exact("now private to this file, as another has a struct of this name");
    repair.wrap(statementAround(*code->file, code->range), "namespace {\n", "\n} // namespace");
    facts.add(code->start(), Linked{"struct " + named->getName().str(),
                                    mainFile(),
                                    true,
                                    {{code->range.end, {repair}}}});
    return true;
  }

private:
  std::string mainFile() const {
    const SourceManager &sources = ast.getSourceManager();
    return sources.getFileEntryRefForID(sources.getMainFileID())->getName().str();
  }

  /// Of `int n; int n = 3;`, the one with a value, or else the first.
  static const VarDecl *keeperOf(const VarDecl &variable) {
    const VarDecl *keeper = variable.getDefinition();
    if (!keeper)
      for (const VarDecl *one = variable.getMostRecentDecl(); one; one = one->getPreviousDecl())
        if (!one->hasExternalStorage())
          keeper = one;
    return keeper;
  }

  void checkDefinition(const VarDecl &variable, const Extent &code, Linked &linked) {
    const SourceFile &file = *code.file;
    bool isConst = variable.getType().isConstant(ast);
    const VarDecl *keeper = variable.isFileVarDecl() ? keeperOf(variable) : &variable;
    size_t count = llvm::count_if(variable.redecls(),
                                  [](const VarDecl *one) { return !one->hasExternalStorage(); });
    // It wraps the declaration, so that it goes if a jump past that takes the const away.
    if (keeper == &variable && isConst && !variable.hasInit())
      request<Definition>(
          {&file, {code.range.end - 1, code.range.end}},
          {Repair::exact("C++ needs a value for a constant").wrap(code.range, "", " = {}")});
    if (!variable.isFileVarDecl())
      return;
    if (!variable.hasExternalFormalLinkage()) {
      if (count > 1)
        checkStatic(variable, *keeper, code);
      return;
    }

    // The repairs before the type are for every name of the declaration.
    auto prefix = [&](const Twine &why, StringRef text) {
      return Repair::exact(why).insert(code.range.begin, text);
    };
    Extent start{&file, file.tokens[file.tokenAt(code.range.begin)]};
    Repair declaration = prefix("now only a declaration, as C++ allows one definition", "extern ");
    if (keeper != &variable)
      return request<Definition>(start, {declaration});
    // Another unit may give it a value, and then ask for that declaration.
    if (!variable.hasInit() && !isConst)
      linked.ifDefined = {{start.range.end,
                           {prefix("several files define this, and C's linker made one of them",
                                   "__attribute__((weak)) "),
                            declaration}}};
    // That would not suit another name of the same declaration.
    else if (!isConst)
      request<Definition>(start, {prefix("", "__attribute__((weak)) ")}, /*isNeeded=*/false);
    if (isConst && variable.isFirstDecl())
      linked.ifDeclared = {
          {start.range.end, {prefix("C++ would keep a constant from other files", "extern ")}}};
  }

  /// C++ can declare a static variable ahead of its definition only in a namespace.
  void checkStatic(const VarDecl &variable, const VarDecl &keeper, const Extent &code) {
    const SourceFile &file = *code.file;
    size_t first = file.tokenAt(code.range.begin), semicolon = file.tokenAt(code.range.end);
    std::optional<Range> name = partOf(code, variable.getLocation());
    if (!name || file.spelling(first) != "static" || !file.is(semicolon, tok::semi) ||
        file.slice({code.range.begin, name->begin}).contains(','))
      return giveUp<Definition>(variable.getLocation(),
                                "C++ allows one definition of this variable; keep the first");
    Range statement = file.span(first, semicolon);
    Repair repair = Repair::exact("C++ allows one definition of this variable");
    if (keeper.isFirstDecl() && &variable == &keeper)
      return;
    if (keeper.isFirstDecl())
      repair.collage(withOwnLines(file, statement), {{""}});
    else
      repair
          .replace(file.tokens[first], &variable == &keeper ? "namespace {" : "namespace { extern")
          .insert(statement.end, " }");
    request<Definition>(code, {repair});
  }
};

void observe(const ParsedUnit &unit, Facts &facts) { Globals(unit, facts).TraverseAST(unit.ast()); }

void propose(RuleContext &context) {
  const Facts &facts = context.facts();
  std::vector<std::pair<Location, Linked>> all;
  llvm::StringMap<std::set<std::string>> definers, declarers;
  for (const Location &where : facts.places<Linked>())
    for (Linked &linked : facts.at<Linked>(where)) {
      (linked.isDefinition ? definers : declarers)[linked.name].insert(linked.unit);
      all.emplace_back(where, std::move(linked));
    }
  Requests requests = requestsOf<Definition>(facts);
  for (const auto &[where, linked] : all) {
    auto addIfElsewhere = [&](const std::set<std::string> &units, ArrayRef<Request> wanted) {
      for (const Request &request : wanted)
        if (units.size() > units.count(linked.unit))
          requests.emplace_back(where, request);
    };
    addIfElsewhere(definers[linked.name], linked.ifDefined);
    addIfElsewhere(declarers[linked.name], linked.ifDeclared);
  }
  makeRepairs(context, std::move(requests));
}

Rule globalRule() {
  return {.name = "cxx/global",
          .phase = Phase::Language,
          .summary = "Keeps one definition of each global, and keeps it visible to other files.",
          .why =
              "C lets a variable be defined with no value any number of times, even in a header. "
              "C++ does not, and it hides a constant or an inline function from other files.",
          .before = "int count;\nint count = 3;",
          .after = "extern int count;\nint count = 3;",
          .observe = observe,
          .propose = propose};
}

const Registration Rules{globalRule};

} // namespace
} // namespace thcm::cxx
