// The ways to declare a function, a parameter or an array that only C has.
#include "matchers/cxx/Repairs.h"

#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/StringExtras.h"

namespace thcm::cxx {
namespace {

using namespace clang;

struct Declarator : Request {
  static constexpr StringRef Kind = "cxx/declarator";
};

class Declarators final : public Finder {
public:
  using Finder::Finder;

  bool VisitDeclaratorDecl(const DeclaratorDecl *decl) override {
    const auto *function = dyn_cast<FunctionDecl>(decl);
    QualType type = function ? function->getReturnType() : decl->getType();
    if (!type->isSpecificBuiltinType(BuiltinType::Int) || isa<ParmVarDecl>(decl))
      return true;
    std::optional<Extent> head = spellingOf({decl->getBeginLoc(), decl->getLocation()});
    if (!head || decl->getLocation().isMacroID())
      return true;
    const SourceFile &file = *head->file;
    size_t name = file.tokenAt(head->range.end - 1);
    for (size_t i = file.tokenAt(head->range.begin); i < name; ++i)
      if (!is_contained({"auto", "const", "extern", "inline", "register", "static", "volatile"},
                        file.spelling(i)))
        return true;
    request<Declarator>(
        {&file, file.tokens[name]},
        {Repair::exact("C took this for an int").insert(file.tokens[name].begin, "int ")});
    return true;
  }

  bool VisitFunctionDecl(const FunctionDecl *function) override {
    if (!function->hasWrittenPrototype())
      writePrototype(*function);
    else
      for (const ParmVarDecl *parameter : function->parameters())
        checkArray(*parameter, *function);
    return true;
  }

  // C leaves out the terminator if there is no room for it.
  bool VisitStringLiteral(const StringLiteral *text) override {
    const ConstantArrayType *array = ast.getAsConstantArrayType(text->getType());
    std::optional<Extent> code =
        array && array->getZExtSize() == text->getLength() && text->isOrdinary()
            ? spellingOf(text->getSourceRange())
            : std::nullopt;
    if (!code)
      return true;
    std::vector<std::string> characters;
    for (char byte : text->getBytes()) {
      auto value = static_cast<unsigned char>(byte);
      characters.push_back(llvm::isPrint(byte) && !StringRef("'\\@").contains(byte)
                               ? std::string{'\'', byte, '\''}
                           : array->getElementType()->isUnsignedIntegerType()
                               ? std::to_string(value)
                               : "'\\x" + llvm::utohexstr(value) + "'");
    }
    request<Declarator>(*code,
                        {Repair::exact("now a list, as the array has no room for a final 0")
                             .replace(code->range, "{" + llvm::join(characters, ", ") + "}")});
    return true;
  }

private:
  /// Its own text, which other rules may be porting, if that is in `file` and declares it alone.
  std::optional<Piece> declarationOf(const ParmVarDecl &parameter, const SourceFile &file) const {
    std::optional<Extent> code = spellingOf(parameter.getSourceRange());
    if (code && code->file == &file &&
        file.tokenAt(code->range.end) > file.tokenAt(code->range.begin) + 1 &&
        (!file.slice(code->range).contains(',') || parameter.getType()->isFunctionPointerType()))
      return Piece{"", code->range};
    std::string text = nameOf(parameter.getType(), parameter.getName());
    return text.empty() ? std::nullopt : std::optional(Piece{text});
  }

  /// For `f()` that has parameters elsewhere, and for a definition in the style of K&R.
  void writePrototype(const FunctionDecl &function) {
    const FunctionDecl *model = function.getDefinition();
    for (const FunctionDecl *other : function.redecls())
      if (!model && other->hasWrittenPrototype())
        model = other;
    FunctionTypeLoc type = function.getFunctionTypeLoc();
    std::optional<Extent> list = type ? spellingOf(type.getParensRange()) : std::nullopt;
    if (!model || model->param_empty() || !list)
      return;
    const SourceFile &file = *list->file;
    std::vector<Piece> pieces = {{"("}};
    for (const ParmVarDecl *parameter : model->parameters()) {
      std::optional<Piece> piece = declarationOf(*parameter, file);
      if (!piece)
        return;
      llvm::append_values(pieces, Piece{pieces.size() > 1 ? ", " : ""}, *piece);
    }
    pieces.push_back({model->isVariadic() ? ", ...)" : ")"});
    Range old = list->range;
    if (function.doesThisDeclarationHaveABody())
      if (std::optional<Extent> brace = spellingOf(function.getBody()->getBeginLoc()))
        old.end = file.tokens[file.tokenAt(brace->range.begin) - 1].end;
    request<Declarator>(*list, {Repair::exact("now has its parameters' types, as C++ needs")
                                    .collage(old, std::move(pieces))});
  }

  void checkArray(const ParmVarDecl &parameter, const FunctionDecl &function) {
    if (parameter.getType()->isPointerType() &&
        parameter.getType()->getPointeeType()->isVariablyModifiedType())
      return passAsVoid(parameter, function);
    const TypeSourceInfo *written = parameter.getTypeSourceInfo();
    auto array = written ? written->getTypeLoc().getAsAdjusted<ArrayTypeLoc>() : ArrayTypeLoc();
    std::optional<Extent> brackets = array ? spellingOf(array.getBracketsRange()) : std::nullopt;
    const ArrayType *type = array ? array.getTypePtr() : nullptr;
    if (brackets && (isa<VariableArrayType>(type) || type->getIndexTypeCVRQualifiers() != 0 ||
                     type->getSizeModifier() != ArraySizeModifier::Normal))
      request<Declarator>(*brackets,
                          {Repair::exact("C++ takes nothing here, and the parameter is a pointer")
                               .collage(brackets->range, {{"[]"}})});
  }

  /// g++ has a pointer to rows of variable length as a local, but not as a parameter.
  void passAsVoid(const ParmVarDecl &parameter, const FunctionDecl &function) {
    std::optional<Extent> code = spellingOf(parameter.getSourceRange());
    if (!code)
      return;
    const SourceFile &file = *code->file;
    QualType type = ast.getPointerType(parameter.getType()->getPointeeType());
    bool isConst = type->getPointeeType().isConstant(ast);
    Repair repair = Repair::exact("now passed as a void *, as C++ has no parameter of this type");
    repair.collage(code->range, {{isConst ? "const void *@" : "void *@"}});
    repair.stem = parameter.getName().str() + "_data";
    if (function.doesThisDeclarationHaveABody()) {
      std::optional<Extent> brace = spellingOf(function.getBody()->getBeginLoc());
      if (!brace || brace->file != &file || nameOf(type).empty())
        return;
      unsigned top = file.tokens[file.tokenAt(brace->range.end)].begin;
      repair.insert(top, nameOf(type, parameter.getName()) + " = (decltype(" + parameter.getName() +
                             "))@;" + lineBreak(file, top));
    }
    request<Declarator>(*code, {repair});
  }
};

Rule declaratorRule() {
  return {.name = "cxx/declarator",
          .phase = Phase::Language,
          .summary = "Rewrites the declarations that only C has.",
          .why = "Those are a K&R definition, `f()` for a function with parameters, a missing int, "
                 "an array parameter with a variable size or a qualifier, and a string that fills "
                 "its array.",
          .before = "float last(int n, float values[static n]) { return values[n - 1]; }",
          .after = "float last(int n, float values[]) { return values[n - 1]; }",
          .limits = "`f()` gets its parameters only from a declaration that the same source sees.",
          .observe = observeC<Declarators>,
          .propose = repairAll<Declarator>};
}

const Registration Rules{declaratorRule};

} // namespace
} // namespace thcm::cxx
