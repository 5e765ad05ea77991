// A parameter goes from all of a function's declarations and calls, or from none.
#include "matchers/core/Place.h"
#include "matchers/state/Declarations.h"

namespace thcm::state {
namespace {

/// One parameter of one function, which is known by its name and its number of parameters.
struct Parameter {
  std::vector<const Declaration *> declarations;
  /// The parameter or the argument in each declaration and each call, with its comma.
  std::vector<Edit> removals;
  /// Why it has to stay. Empty while it can go.
  std::string obstacle;

  bool removes(const Location &place) const {
    return obstacle.empty() && llvm::any_of(removals, [&](const Edit &edit) {
             return edit.file == place.file && edit.range.contains(place.offset);
           });
  }
};

using Signature = std::tuple<StringRef, size_t, size_t>;

/// A parameter list reads as a call does.
std::optional<Signature> signatureOf(const Declaration &declaration) {
  const SourceFile &file = declaration.file();
  if (!file.is(*declaration.list - 1, tok::raw_identifier))
    return std::nullopt;
  std::optional<Call> list = callOf(mentionAt(file, *declaration.list - 1));
  if (!list)
    return std::nullopt;
  const Range *own = llvm::find_if(
      list->args, [&](Range parameter) { return parameter.contains(declaration.type.range()); });
  return Signature{file.spelling(*declaration.list - 1), list->args.size(),
                   own - list->args.begin()};
}

/// Tokens find the callers in every branch and macro, compiled or not.
void findRemovals(const RuleContext &context, const Signature &signature, Parameter &parameter) {
  auto [function, arity, index] = signature;
  for (const SourceFile &file : context.tree().files())
    for (size_t i = 0; i < file.tokens.size(); ++i) {
      if (file.spelling(i) != function)
        continue;
      int directive = file.tokens[i].directive;
      std::optional<Call> call = callOf(mentionAt(file, i));
      // With more arguments it is another overload. With fewer it may be using defaults.
      if ((directive != None && file.directives[directive].name == "include") ||
          (call && call->args.size() > arity))
        continue;
      bool isPlain = call && index < call->args.size() && context.covers(file) &&
                     (isRepeatable(file, call->args[index]) || getsState(file, call->args[index]));
      if (isPlain && (call->args.size() == arity || call->arg(index).contains_insensitive("state")))
        parameter.removals.push_back({file.path, call->argsWithSeparators(index, index + 1)});
      else
        parameter.obstacle = placeOf(context.tree(), file.at(i)) + " uses " + function.str() +
                             " in a way that cannot change with it";
    }
}

} // namespace

void portParameters(RuleContext &context, ArrayRef<Declaration> declarations) {
  std::map<Signature, Parameter> parameters;
  for (const Declaration &declaration : declarations)
    if (std::optional<Signature> signature = signatureOf(declaration))
      parameters[*signature].declarations.push_back(&declaration);
  for (auto &[signature, parameter] : parameters)
    findRemovals(context, signature, parameter);

  // A parameter that is only passed on can go if the one that it is passed to can.
  auto isGone = [&](const Location &use) {
    return context.isEdited(use) ||
           llvm::any_of(parameters, [&](const auto &other) { return other.second.removes(use); });
  };
  for (bool changed = true; std::exchange(changed, false);)
    for (Parameter &parameter : llvm::make_second_range(parameters))
      for (const Declaration *declaration : parameter.declarations)
        for (const Location &use : usesOf(context, *declaration))
          if (parameter.obstacle.empty() && !isGone(use)) {
            parameter.obstacle = placeOf(context.tree(), use) + " still uses it";
            changed = true;
          }

  for (auto &[signature, parameter] : parameters) {
    Finding finding = parameter.declarations.front()->type.finding();
    finding.edits = parameter.removals;
    if (parameter.obstacle.empty()) {
      context.report(
          finding.exact("removed from every declaration and call of " + std::get<0>(signature)));
      continue;
    }
    for (const Declaration *declaration : parameter.declarations)
      context.report(declaration->type.finding().manual(
          "this parameter stays, as " + parameter.obstacle + "; port that, and run again"));
  }
}

} // namespace thcm::state
