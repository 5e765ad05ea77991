// Clang takes _Generic in C++ too, and g++ does not.
#include "matchers/cxx/Repairs.h"

#include "llvm/Support/SaveAndRestore.h"

namespace thcm::cxx {
namespace {

using namespace clang;

struct Selection : Request {
  static constexpr StringRef Kind = "cxx/generic-selection";
};

class Selections final : public Finder {
public:
  using Finder::Finder;

  bool VisitGenericSelectionExpr(const GenericSelectionExpr *selection) override {
    auto spellings = spellingsOf(unit, selection->getSourceRange());
    if (!unit.spelled(selection->getGenericLoc()) || selection->isResultDependent())
      return true;
    if (spellings.empty() || !selection->isExprPredicate() || !offer(*selection, spellings[0]))
      giveUp<Selection>(selection->getGenericLoc(), "C++ has no _Generic; write overloads");
    return true;
  }

private:
  bool offer(const GenericSelectionExpr &selection, const Extent &code) {
    const SourceFile &file = *code.file;
    std::optional<Range> last = partOf(code, selection.getControllingExpr()->getSourceRange());
    std::optional<Range> result = partOf(code, selection.getResultExpr()->getSourceRange());
    if (!last || !result)
      return false;
    std::vector<Piece> pieces = {{"aten_compat::select<decltype((", *last}, {"))>("}};
    for (GenericSelectionExpr::ConstAssociation choice : selection.associations()) {
      std::optional<Range> value = partOf(code, choice.getAssociationExpr()->getSourceRange());
      if (!value)
        return false;
      // The type is between the comma and the colon.
      Range type = file.span(file.tokenAt(last->end) + 1, file.tokenAt(value->begin) - 2);
      pieces.push_back({pieces.size() > 2 ? ", " : ""});
      pieces.push_back(choice.getTypeSourceInfo() ? Piece{"aten_compat::when<", type}
                                                  : Piece{"aten_compat::when<void"});
      pieces.push_back({">([&]() -> decltype(auto) { return (", *value});
      pieces.push_back({"); })"});
      last = value;
    }
    pieces.push_back({")"});

    std::vector<Repair> options;
    // A macro may have uses that no parse reached.
    if (directiveAt(code) == None || !isInFunction)
      options.push_back(Repair::exact("now the expression that it chose")
                            .collage(code.range, {{"(", *result}, {")"}}));
    // The outer parentheses hide its commas from a macro.
    pieces.insert(pieces.begin(), {"("});
    pieces.push_back({")"});
    options.push_back(Repair::exact("now a template that makes the same choice")
                          .need(Helpers)
                          .collage(code.range, std::move(pieces)));
    request<Selection>(code, std::move(options));
    return true;
  }

  bool TraverseFunctionDecl(const FunctionDecl *function) override {
    llvm::SaveAndRestore inside(isInFunction, true);
    return Finder::TraverseFunctionDecl(function);
  }

  bool isInFunction = false;
};

Rule selectionRule() {
  return {.name = "cxx/generic-selection",
          .phase = Phase::Language,
          .summary = "Replaces _Generic, which g++ lacks.",
          .why = "It becomes the expression that it chose. In a macro it becomes a template that "
                 "makes the same choice.",
          .before = "int kind = _Generic(x, float: 1, default: 2);",
          .after = "int kind = (1);",
          .observe = observeC<Selections>,
          .propose = repairAll<Selection>};
}

const Registration Rules{selectionRule};

} // namespace
} // namespace thcm::cxx
