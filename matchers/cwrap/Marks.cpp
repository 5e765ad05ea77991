#include "matchers/cwrap/Marks.h"

#include "matchers/core/Edits.h"
#include "matchers/core/Match.h"
#include "matchers/pointwise/ApplyFacts.h"

namespace thcm::cwrap {
namespace {

using namespace clang;
using namespace clang::ast_matchers;

bool isByAddress(StringRef name) { return name == "apply_by_address"; }

/// The `T` of `in<T>(tensor)`.
QualType elementOf(const Expr &operand) {
  const auto *mark = dyn_cast<CallExpr>(operand.IgnoreUnlessSpelledInSource());
  const FunctionDecl *callee = mark ? mark->getDirectCallee() : nullptr;
  const TemplateArgumentList *types = callee ? callee->getTemplateSpecializationArgs() : nullptr;
  return types && types->get(0).getKind() == TemplateArgument::Type ? types->get(0).getAsType()
                                                                    : QualType();
}

/// Nothing, if the call has to keep its real addresses.
std::vector<Edit> marksFor(const Mention &name, const Call &call, const Facts &facts) {
  const SourceFile &file = *name.file;
  std::vector<pointwise::ApplyFact> instances = facts.at<pointwise::ApplyFact>(call.key());
  if (instances.empty())
    return {};
  // They stand between the stream and the functor.
  size_t operands = instances.front().writtenArgs - 2;
  pointwise::FunctorAccess access = pointwise::join(facts, instances, operands).access;
  if (!access.needsAddresses.empty() || !access.launchDependence.empty())
    return {};
  std::vector<Edit> edits{{file.path, name.range(), "apply"}};
  for (size_t i = 0; i < operands; ++i) {
    Range old = file.tokens[file.tokenAt(call.args[i + 1].begin) + 2];
    StringRef mark = pointwise::markOf(access.operands[i]);
    // THC wrote such an operand in place, and the runtime would stage it if it overlaps itself.
    if (mark != "in" && file.slice(old) == "in")
      return {};
    edits.push_back({file.path, old, mark.str()});
  }
  return edits;
}

} // namespace

void observeApplies(const ParsedUnit &unit, Facts &facts) {
  auto apply = callExpr(callee(functionDecl(named(isByAddress))));
  forEachMatch<CallExpr>(unit, apply, [&](const CallExpr &call) {
    if (call.isInstantiationDependent() || call.containsErrors() || call.getNumArgs() < 3)
      return;
    ArrayRef<const Expr *> args(call.getArgs(), call.getNumArgs());
    llvm::SmallVector<QualType> elements;
    for (const Expr *operand : args.drop_front().drop_back())
      elements.push_back(elementOf(*operand));
    pointwise::ApplyFact fact{.writtenArgs = args.size()};
    if (llvm::none_of(elements, std::mem_fn(&QualType::isNull)))
      pointwise::describeFunctor(unit, call, args.back()->getType().getUnqualifiedType(), elements,
                                 /*byReference=*/false, fact);
    pointwise::record(unit, call, std::move(fact), facts);
  });
}

std::string withMarks(const SourceFile &draft, const Facts &facts) {
  std::vector<Edit> edits;
  for (size_t i = 0; i < draft.tokens.size(); ++i)
    if (Mention name{&draft, i, i}; isByAddress(draft.spelling(i)))
      if (std::optional<Call> call = callOf(name))
        llvm::append_range(edits, marksFor(name, *call, facts));
  return editedText(draft.text, {0, static_cast<unsigned>(draft.text.size())}, edits);
}

} // namespace thcm::cwrap
