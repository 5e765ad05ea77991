// g++ takes designators only if each names one field, they are in order, and every element has one.
#include "matchers/cxx/Repairs.h"

#include "clang/Basic/SourceManager.h"

namespace thcm::cxx {
namespace {

using namespace clang;

struct Reordering : Request {
  static constexpr StringRef Kind = "cxx/designator";
};

/// A longer list is better filled by a loop.
constexpr size_t MaxElements = 4096, ElementsPerLine = 16;

bool isLeftOut(const Expr *value) { return !value || isa<ImplicitValueInitExpr>(value); }

/// The comments between the element that ends at `end` and the next.
StringRef commentAfter(const SourceFile &file, unsigned end) {
  size_t next = file.tokenAt(end);
  if (file.is(next, tok::comma))
    end = file.tokens[next++].end;
  if (next >= file.tokens.size() || file.tokens[next].directive != None)
    return "";
  return file.slice({end, file.tokens[next].begin}).trim();
}

/// Writes the elements of a list as Clang has resolved them.
class ListWriter {
public:
  using Locator = llvm::function_ref<std::optional<Range>(SourceRange)>;

  ListWriter(const InitListExpr &written, const Extent &code, const ASTContext &ast, Locator locate)
      : file(*code.file), ast(ast), locate(locate), newLine(lineBreak(file, code.range.begin)),
        hasLines(file.slice(code.range).contains('\n')) {
    for (const Expr *element : written.inits())
      if (const auto *designated = dyn_cast<DesignatedInitExpr>(element))
        for (const DesignatedInitExpr::Designator &step : designated->designators())
          if (step.isFieldDesignator())
            names[step.getFieldDecl()] = step.getFieldLoc();
  }

  std::vector<Piece> pieces;

  /// Returns whether it could. `outer` is the first piece of the element that `list` is in.
  bool writeElements(const InitListExpr &list, std::optional<size_t> outer = std::nullopt) {
    std::vector<const FieldDecl *> fields;
    if (const FieldDecl *member = list.getInitializedFieldInUnion())
      fields = {member};
    else if (const RecordDecl *record = list.getType()->getAsRecordDecl())
      llvm::copy_if(record->fields(), std::back_inserter(fields),
                    [](const FieldDecl *field) { return !field->isUnnamedBitField(); });
    ArrayRef<Expr *> values = list.inits();
    while (!values.empty() && (isLeftOut(values.back()) || values.back() == list.getArrayFiller()))
      values = values.drop_back();
    bool isNamed = !fields.empty() && llvm::all_of(llvm::zip(fields, values), [](auto pair) {
      return std::get<0>(pair)->getIdentifier() || isLeftOut(std::get<1>(pair));
    });
    if (values.size() > MaxElements ||
        (!isNamed && list.getInitializedFieldInUnion() && fields[0]->getFieldIndex() > 0))
      return false;

    size_t count = 0;
    for (auto [index, value] : llvm::enumerate(values)) {
      if (isNamed && isLeftOut(value))
        continue;
      bool breaks = (!outer && hasLines && values.size() <= 4 * ElementsPerLine) ||
                    count % ElementsPerLine == 0;
      if (count++ > 0)
        pieces.push_back({breaks ? "," + newLine : ", "});
      size_t start = outer && count == 1 ? *outer : pieces.size();
      if (isNamed)
        writeName(*fields[index]);
      if (!writeValue(value, list, start))
        return false;
    }
    return true;
  }

private:
  void writeName(const FieldDecl &field) {
    // Another rule may be renaming it.
    std::optional<Range> name = locate(names.lookup(&field));
    pieces.push_back(name ? Piece{".", *name} : Piece{"." + field.getName().str()});
    pieces.push_back({" = "});
  }

  /// Whether a list with braces of its own holds all that its object is given.
  bool isWhole(const Expr *value, SourceRange braces) const {
    if (const auto *list = dyn_cast_or_null<InitListExpr>(value))
      return llvm::all_of(list->inits(), [&](const Expr *inner) { return isWhole(inner, braces); });
    return isLeftOut(value) || ast.getSourceManager().isPointWithin(
                                   value->getBeginLoc(), braces.getBegin(), braces.getEnd());
  }

  /// `start` is the element's first piece.
  bool writeValue(const Expr *value, const InitListExpr &list, size_t start) {
    if (isLeftOut(value)) {
      const clang::Type *element = list.getType()->getArrayElementTypeNoTypeQual();
      pieces.push_back({element && element->isBuiltinType() ? "0" : "{}"});
      return true;
    }
    SourceRange written = value->getSourceRange();
    if (const auto *inner = dyn_cast<InitListExpr>(value)) {
      const InitListExpr *braces = inner->getSyntacticForm();
      if (!braces || !isWhole(inner, braces->getSourceRange())) {
        pieces.push_back({"{"});
        bool isWritten = writeElements(*inner, start);
        pieces.push_back({"}"});
        return isWritten;
      }
      written = braces->getSourceRange();
    }
    std::optional<Range> source = locate(written);
    bool isFirst = source && seen.insert(source->begin).second;
    // A range of elements got the value of one evaluation.
    if (!source || isa<DesignatedInitUpdateExpr>(value) || (!isFirst && value->HasSideEffects(ast)))
      return false;
    if (StringRef comment = commentAfter(file, source->end); isFirst && !comment.empty())
      pieces.insert(pieces.begin() + static_cast<long>(start),
                    {comment.str() + (comment.contains("//") || hasLines ? newLine : " ")});
    pieces.push_back({"", *source});
    return true;
  }

  const SourceFile &file;
  const ASTContext &ast;
  Locator locate;
  const std::string newLine;
  const bool hasLines;
  llvm::DenseMap<const FieldDecl *, SourceLocation> names;
  llvm::DenseSet<unsigned> seen;
};

class Lists final : public Finder {
public:
  using Finder::Finder;

  bool VisitInitListExpr(const InitListExpr *list) override {
    if (!list->getSemanticForm() || list->containsErrors() || suitsCxx(*list))
      return true;
    // Not the braces, which may be a macro's, as in `{__VA_ARGS__}`.
    SourceRange elements(list->inits().front()->getBeginLoc(), list->inits().back()->getEndLoc());
    for (Extent code : spellingsOf(unit, elements)) {
      auto locate = [&](SourceRange part) { return partOf(code, part); };
      ListWriter writer(*list, code, ast, locate);
      if (hasDirective(code) || !writer.writeElements(*list->getSemanticForm()))
        continue;
      Range old = code.range;
      if (StringRef comment = commentAfter(*code.file, old.end); !comment.empty())
        old.end = code.file->rangeOf(comment).end;
      request<Reordering>(code, {Repair::exact("the elements are now in order, as C++ needs them")
                                     .collage(old, std::move(writer.pieces))});
      return true;
    }
    giveUp<Reordering>(elements.getBegin(), "C++ does not take these designators; write the "
                                            "elements in order, or assign them afterwards");
    return true;
  }

private:
  static bool hasDirective(const Extent &code) {
    const SourceFile &file = *code.file;
    ArrayRef<thcm::Token> tokens = ArrayRef(file.tokens).take_front(file.tokenAt(code.range.end));
    tokens = tokens.drop_front(file.tokenAt(code.range.begin));
    return llvm::any_of(tokens,
                        [&](auto &token) { return token.directive != tokens[0].directive; });
  }

  bool suitsCxx(const InitListExpr &list) const {
    if (llvm::none_of(list.inits(), llvm::IsaPred<DesignatedInitExpr>))
      return true;
    if (list.getNumInits() > 1 && list.getSemanticForm()->getType()->isUnionType())
      return false;
    long previous = -1;
    return llvm::all_of(list.inits(), [&](const Expr *element) {
      const auto *designated = dyn_cast<DesignatedInitExpr>(element);
      if (!designated || designated->size() != 1 || designated->usesGNUSyntax())
        return false;
      const DesignatedInitExpr::Designator &step = *designated->getDesignator(0);
      if (step.isArrayDesignator())
        return designated->getArrayIndex(step)->EvaluateKnownConstInt(ast) == ++previous;
      if (!step.isFieldDesignator() || !step.getFieldDecl())
        return false;
      long index = step.getFieldDecl()->getFieldIndex();
      return std::exchange(previous, index) < index;
    });
  }
};

Rule designatorRule() {
  return {.name = "cxx/designator",
          .phase = Phase::Language,
          .summary = "Puts the designators of an initialiser in the one form that C++ takes.",
          .why = "C lets them come in any order, reach into members, name array elements and mix "
                 "with plain values. Clang takes that in C++ too, and g++ does not.",
          .before = "struct Box box = {.high.y = 2, .low = {0, 1}};",
          .after = "struct Box box = {.low = {0, 1}, .high = {.y = 2}};",
          .limits = "A list with an #if in it, or of more than 4096 elements, is reported.",
          .observe = observeC<Lists>,
          .propose = repairAll<Reordering>};
}

const Registration Rules{designatorRule};

} // namespace
} // namespace thcm::cxx
