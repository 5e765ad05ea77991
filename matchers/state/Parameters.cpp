// A parameter goes from all of a function's declarations and calls, or from none.
#include "matchers/core/Outline.h"
#include "matchers/core/Place.h"
#include "matchers/state/Declarations.h"
#include "matchers/state/Macros.h"

#include "llvm/ADT/EquivalenceClasses.h"

namespace thcm::state {
namespace {

/// One parameter of one function, which is known by its name and its number of parameters.
struct Parameter {
  std::vector<const Declaration *> declarations;
  /// The parameter or the argument in each declaration and each call, with its comma.
  std::vector<Edit> removals;
  /// Why it has to stay. Empty while it can go.
  std::string obstacle;
};

using Signature = std::tuple<std::string, size_t, size_t>;

/// The spellings of each function: `scale_(add)` in one file may be `scale_add_Float` in another.
class Spellings {
public:
  explicit Spellings(const RuleContext &context) {
    for (const Location &close : context.facts().places<StateFunction>()) {
      const SourceFile &file = context.tree().file(close.file);
      auto spelled = calleeBefore(file, opening(file, file.tokenAt(close.offset)));
      for (const StateFunction &function : context.facts().at<StateFunction>(close))
        if (spelled && spelled->name != function.name) {
          same.unionSets(*macros.insert(spelled->name).first, *names.insert(function.name).first);
        }
    }
  }

  std::string functionOf(const std::string &spelling) const {
    return same.contains(spelling) ? same.getLeaderValue(spelling).str() : spelling;
  }
  /// A macro may spell other functions in other files.
  bool isMacro(const Mention &name) const {
    return name.first != name.last || macros.contains(name.name);
  }

private:
  std::set<std::string> macros, names;
  llvm::EquivalenceClasses<StringRef> same;
};

/// A parameter list reads as a call does.
std::optional<Signature> signatureOf(const Spellings &spellings, const Declaration &declaration) {
  std::optional<Mention> name = calleeBefore(declaration.file(), *declaration.list);
  std::optional<Call> list = name ? callOf(*name) : std::nullopt;
  if (!list)
    return std::nullopt;
  const Range *own = llvm::find_if(
      list->args, [&](Range parameter) { return parameter.contains(declaration.type.range()); });
  return Signature{spellings.functionOf(name->name), list->args.size(), own - list->args.begin()};
}

void addRemoval(const RuleContext &context, const Mention &name, bool isMacro,
                const Signature &signature, Parameter &parameter) {
  const SourceFile &file = *name.file;
  auto &[function, arity, index] = signature;
  std::optional<Call> call = callOf(name);
  bool isVariadic = parameter.declarations.front()->isInVariadicList();
  // With more arguments it is another overload. With fewer it may be using defaults.
  if (call ? !isVariadic && (call->args.size() > arity || (isMacro && call->args.size() < arity))
           : isMacro)
    return;
  if (call && index < call->args.size() && context.isEdited({file.path, call->args[index].begin}))
    return;
  bool isPlain = call && index < call->args.size() && context.covers(file) &&
                 !context.isHeld(name.where()) &&
                 (isRepeatable(file, call->args[index]) || getsState(file, call->args[index]));
  if (isPlain && (call->args.size() == arity || call->arg(index).contains_insensitive("state")))
    parameter.removals.push_back({file.path, call->argsWithSeparators(index, index + 1)});
  else
    parameter.obstacle = placeOf(context.tree(), name.where()) + " uses " + name.name +
                         " in a way that cannot change with it";
}

/// Tokens find the callers in every branch and macro, compiled or not.
void findRemovals(const RuleContext &context, const Spellings &spellings,
                  std::map<Signature, Parameter> &parameters) {
  for (const SourceFile &file : context.tree().files())
    for (size_t i = 0; i < file.tokens.size(); ++i) {
      if (!file.is(i, tok::raw_identifier) || Tree::isBundled(file) ||
          (file.tokens[i].directive != None && !macroAround(file, i)))
        continue;
      Mention name = pastedNameAt(file, i);
      std::string function = spellings.functionOf(name.name);
      for (auto entry = parameters.lower_bound({function, 0, 0});
           entry != parameters.end() && std::get<0>(entry->first) == function; ++entry)
        if (!context.isEdited(name.where()))
          addRemoval(context, name, spellings.isMacro(name), entry->first, entry->second);
      i = name.last;
    }
}

} // namespace

void portParameters(RuleContext &context, const Uses &uses, ArrayRef<Declaration> declarations) {
  Spellings spellings(context);
  std::map<Signature, Parameter> parameters;
  for (const Declaration &declaration : declarations)
    if (std::optional<Signature> signature = signatureOf(spellings, declaration))
      parameters[*signature].declarations.push_back(&declaration);
  if (!parameters.empty())
    findRemovals(context, spellings, parameters);
  std::map<Location, const Parameter *> takers;
  for (const Parameter &parameter : llvm::make_second_range(parameters))
    for (const Edit &edit : parameter.removals) {
      const SourceFile &file = context.tree().file(edit.file);
      for (size_t i = file.tokenAt(edit.range.begin); i < file.tokenAt(edit.range.end); ++i)
        takers[file.at(i)] = &parameter;
    }

  // A parameter that is only passed on can go if the one that it is passed to can.
  Macros macros(context, [&](const Location &use) {
    auto taker = takers.find(use);
    return context.isEdited(use) || (taker != takers.end() && taker->second->obstacle.empty());
  });
  for (bool changed = true; std::exchange(changed, false);)
    for (Parameter &parameter : llvm::make_second_range(parameters))
      for (const Declaration *declaration : parameter.declarations)
        for (const Location &use : uses.of(*declaration))
          if (parameter.obstacle.empty() && !macros.isGone(use)) {
            parameter.obstacle = placeOf(context.tree(), use) + " still uses it";
            changed = true;
          }
  std::vector<Finding> ofMacros = macros.removals(uses.all());

  for (auto &[signature, parameter] : parameters) {
    const Declaration &first = *parameter.declarations.front();
    Finding finding = first.type.finding();
    finding.edits = parameter.removals;
    if (parameter.obstacle.empty()) {
      context.report(finding.exact("removed from every declaration and call of " +
                                   calleeBefore(first.file(), *first.list)->name));
      continue;
    }
    for (const Declaration *declaration : parameter.declarations)
      context.report(declaration->type.finding().manual(
          "this parameter stays, as " + parameter.obstacle + "; port that, and run again"));
  }
  for (Finding &finding : ofMacros)
    context.report(std::move(finding));
}

} // namespace thcm::state
