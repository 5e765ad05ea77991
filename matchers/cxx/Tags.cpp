// In C the tags of structs and enums are apart from other names, and a struct is no scope.
#include "matchers/cxx/Repairs.h"

#include "clang/AST/TypeLoc.h"

namespace thcm::cxx {
namespace {

using namespace clang;

struct Tag : Request {
  static constexpr StringRef Kind = "cxx/tag";
};

class Tags final : public Finder {
public:
  using Finder::Finder;

  bool TraverseRecordDecl(const RecordDecl *record) override {
    open.push_back(record);
    Finder::TraverseRecordDecl(record);
    open.pop_back();
    return true;
  }

  bool VisitTagDecl(const TagDecl *tag) override { return rename(*tag, tag->getLocation()); }
  bool VisitTagTypeLoc(TagTypeLoc type) override {
    use(type.getDecl()->getDefinition());
    return rename(*type.getDecl(), type.getNameLoc());
  }
  bool VisitDeclRefExpr(const DeclRefExpr *name) override {
    if (const auto *constant = dyn_cast<EnumConstantDecl>(name->getDecl()))
      use(cast<EnumDecl>(constant->getDeclContext()));
    return true;
  }

  // g++ refuses `real real;` in a struct, and Clang does not.
  bool VisitTypedefTypeLoc(TypedefTypeLoc type) override {
    const NamedDecl &alias = *type.getDecl();
    bool isHidden = llvm::any_of(open, [&](const RecordDecl *record) {
      return llvm::any_of(record->fields(), [&](const FieldDecl *field) {
        return field->getIdentifier() == alias.getIdentifier();
      });
    });
    if (isHidden && alias.getDeclContext()->isTranslationUnit())
      if (std::optional<Extent> name = spellingOf(type.getNameLoc()))
        request<Tag>(*name, {Repair::exact("a field of this name would hide the type")
                                 .insert(name->range.begin, "::")});
    return true;
  }

private:
  /// Whether C++ would take the tag for a name of the file that means something else.
  bool clashes(const TagDecl &tag) const {
    return tag.getIdentifier() &&
           llvm::any_of(ast.getTranslationUnitDecl()->lookup(tag.getDeclName()),
                        [&](const NamedDecl *other) {
                          if (const auto *alias = dyn_cast<TypedefNameDecl>(other))
                            return !declaresSameEntity(alias->getUnderlyingType()->getAsTagDecl(),
                                                       &tag);
                          return isa<ValueDecl>(other) && tag.getParentFunctionOrMethod();
                        });
  }

  bool rename(const TagDecl &tag, SourceLocation loc) {
    if (clashes(tag) && originOf(unit, tag) == Origin::Tree)
      if (std::optional<Extent> name = spellingOf(loc))
        request<Tag>(*name, {Repair::exact("now " + tag.getName() + "_tag, as the name is taken")
                                 .insert(name->range.end, "_tag")});
    return true;
  }

  /// Moves the definition of a type out of its struct, if this use is outside that.
  void use(const TagDecl *tag) {
    const auto *outer = tag ? dyn_cast<RecordDecl>(tag->getLexicalDeclContext()) : nullptr;
    if (!outer || llvm::is_contained(open, outer) || !moved.insert(tag).second)
      return;
    while (const auto *next = dyn_cast<RecordDecl>(outer->getLexicalDeclContext()))
      outer = next;
    std::optional<Extent> whole = spellingOf(outer->getSourceRange());
    std::optional<Range> code = whole ? partOf(*whole, tag->getSourceRange()) : std::nullopt;
    std::optional<Range> body = whole ? partOf(*whole, tag->getBraceRange()) : std::nullopt;
    if (!code || !body)
      return;
    const SourceFile &file = *whole->file;
    unsigned start = statementAround(file, whole->range).begin;
    Range head{code->begin, file.tokens[file.tokenAt(body->begin) - 1].end};
    std::string name = tag->getIdentifier() ? "" : " @";
    Repair repair = Repair::exact("moved out of its struct, where C++ would hide it");
    if (!tag->getIdentifier())
      repair.stem = "Enum";
    repair.collage({start, start}, {{"", head},
                                    {name + " {", {body->begin + 1, body->end - 1}},
                                    {"};" + lineBreak(file, start)}});
    request<Tag>({&file, *code}, {repair.collage({head.end, body->end}, {{name}})});
  }

  /// The structs whose definitions are being read.
  std::vector<const RecordDecl *> open;
  llvm::DenseSet<const TagDecl *> moved;
};

Rule tagRule() {
  return {.name = "cxx/tag",
          .phase = Phase::Language,
          .summary = "Keeps the scope that the types in a struct, and their names, had in C.",
          .why =
              "C++ hides a type or an enumerator that is defined in a struct, lets a field hide a "
              "type, and has one set of names for tags and typedefs.",
          .before = "struct Outer { struct Inner { int a; } inner; };\nstruct Inner one;",
          .after = "struct Inner { int a; };\nstruct Outer { struct Inner inner; };\nstruct Inner "
                   "one;",
          .observe = observeC<Tags>,
          .propose = repairAll<Tag>};
}

const Registration Rules{tagRule};

} // namespace
} // namespace thcm::cxx
