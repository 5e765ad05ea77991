// A parameter goes from all of a function's declarations and calls, or from none.
#include "matchers/core/Expression.h"
#include "matchers/core/Outline.h"
#include "matchers/core/Place.h"
#include "matchers/state/Declarations.h"
#include "matchers/state/Macros.h"

#include "llvm/ADT/EquivalenceClasses.h"

namespace thcm::state {
namespace {

/// One parameter of the functions that share a name and a number of parameters. They change
/// together, as overloads, overriders and the dtypes of a generic function have to.
struct Parameter {
  std::vector<const Declaration *> declarations;
  /// The compiler's identities for those functions.
  std::set<Symbol> functions;
  /// Whether they need another name, to stay apart from an overload that never had a state.
  bool hasRival = false;
  /// Their name in each declaration and each call.
  std::vector<Mention> names;
  /// A call that was found by its tokens alone.
  std::optional<Location> guess;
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

enum class Meaning { Function, Other, Unknown };

/// What the compiler made of `name`. It knows the callee of a call also where a macro spells it.
Meaning meaningOf(const Facts &facts, const Mention &name, const std::optional<Call> &call,
                  const Parameter &parameter) {
  std::vector<Symbol> symbols;
  for (const Reference &reference : referencesAt(facts, *name.file, name.range()))
    symbols.push_back(reference.symbol);
  if (call)
    for (const StateFunction &function : facts.at<StateFunction>(call->key()))
      symbols.push_back(function.symbol);
  if (llvm::any_of(symbols, [&](Symbol one) { return parameter.functions.contains(one); }))
    return Meaning::Function;
  bool isResolved = !symbols.empty() || (call && facts.has<CallFact>(call->key()));
  return isResolved && !parameter.functions.empty() ? Meaning::Other : Meaning::Unknown;
}

/// For a name that the compiler did not resolve: in a macro that is never used, in a branch that no
/// parse reached, or as a member of a template's parameter.
bool mayMean(const Mention &name, const std::optional<Call> &call, bool isMacro,
             const Signature &signature) {
  auto &[function, arity, index] = signature;
  if (!call)
    return !isMacro && !isAccessed(*name.file, name.first);
  if (index >= call->args.size())
    return false;
  StringRef argument = call->arg(index);
  return argument.contains_insensitive("state") ||
         (call->args.size() == arity && !isAccessed(*name.file, name.first));
}

void addRemoval(const RuleContext &context, const Mention &name, bool isMacro,
                const Signature &signature, Parameter &parameter) {
  const SourceFile &file = *name.file;
  size_t index = std::get<2>(signature);
  std::optional<Call> call = callOf(name);
  Meaning meaning = meaningOf(context.facts(), name, call, parameter);
  if (meaning == Meaning::Other ||
      (meaning == Meaning::Unknown && !mayMean(name, call, isMacro, signature)))
    return;
  bool hasArgument = call && index < call->args.size();
  if (hasArgument && context.isEdited({file.path, call->args[index].begin}))
    return;
  bool isDeclaration = hasArgument && call->arg(index).contains("THCState");
  if (!hasArgument || !context.covers(file) || context.isHeld(name.where()) ||
      (parameter.hasRival && isMacro) ||
      !(isRepeatable(context, file, call->args[index]) || getsState(file, call->args[index]))) {
    parameter.obstacle = placeOf(context.tree(), name.where()) + " uses " + name.name +
                         " in a way that cannot change with it";
    return;
  }
  parameter.removals.push_back({file.path, call->argsWithSeparators(index, index + 1)});
  parameter.names.push_back(name);
  if (meaning == Meaning::Unknown && !isDeclaration && context.parsed())
    parameter.guess = name.where();
}

/// Tokens find the name in every branch and macro, and the compiler says what it means there.
void findRemovals(const RuleContext &context, const Spellings &spellings,
                  std::map<Signature, Parameter> &parameters) {
  for (const SourceFile &file : context.tree().files()) {
    // Every unit that can see a THCState is parsed.
    if (Tree::isBundled(file) ||
        (context.parsed() && !context.facts().has<Compiled>(file.startOf(None)) &&
         !context.covers(file)))
      continue;
    for (size_t i = 0; i < file.tokens.size(); ++i) {
      if (!file.is(i, tok::raw_identifier) ||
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
}

std::map<Signature, Parameter> parametersOf(const RuleContext &context, const Spellings &spellings,
                                            ArrayRef<Declaration> declarations) {
  std::map<Signature, Parameter> parameters;
  for (const Declaration &declaration : declarations) {
    std::optional<Signature> signature = signatureOf(spellings, declaration);
    if (!signature)
      continue;
    Parameter &parameter = parameters[*signature];
    parameter.declarations.push_back(&declaration);
    const SourceFile &file = declaration.file();
    for (const StateFunction &function :
         context.facts().at<StateFunction>(file.at(*closing(file, *declaration.list)))) {
      parameter.functions.insert(function.symbol);
      parameter.hasRival |= function.hasRival;
    }
  }
  return parameters;
}

bool isSpelled(const Tree &tree, StringRef word) {
  return llvm::any_of(tree.files(),
                      [&](const SourceFile &file) { return StringRef(file.text).contains(word); });
}

Finding removal(const Tree &tree, const Parameter &parameter) {
  const Declaration &first = *parameter.declarations.front();
  std::string function = calleeBefore(first.file(), *first.list)->name;
  std::string message = "removed from every declaration and call of " + function;
  Finding finding = first.type.finding();
  finding.edits = parameter.removals;
  if (parameter.hasRival) {
    std::string renamed = function + "_gpu";
    while (isSpelled(tree, renamed))
      renamed += '_';
    for (const Mention &name : parameter.names)
      finding.edits.push_back({name.file->path, name.range(), renamed});
    message += ", which is now " + renamed + ", so that no call meets another overload";
  }
  if (parameter.guess)
    return finding.review(message + "; the compiler did not say what " +
                          placeOf(tree, *parameter.guess) + " calls");
  return finding.exact(message);
}

} // namespace

void portParameters(RuleContext &context, const Uses &uses, ArrayRef<Declaration> declarations) {
  Spellings spellings(context);
  std::map<Signature, Parameter> parameters = parametersOf(context, spellings, declarations);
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
    if (parameter.obstacle.empty()) {
      context.report(removal(context.tree(), parameter));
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
