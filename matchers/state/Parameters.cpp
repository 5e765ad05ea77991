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
  bool hasOwnName = true;
  /// Their name in each declaration and each call.
  std::vector<Mention> names;
  /// A call that was found by its tokens alone.
  std::optional<Location> guess;
  /// The parameter or the argument in each declaration and each call, with its comma.
  std::vector<Edit> removals;
  /// The ends of the lists that those are in.
  std::set<Location> lists;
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
        if (spelled && function.hasOwnName && spelled->name != function.name) {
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

/// A list of parameters or arguments, whatever stands before it.
std::optional<Call> listFrom(const SourceFile &file, size_t open) {
  std::optional<size_t> close = closing(file, open);
  if (!close)
    return std::nullopt;
  Call list{.file = &file, .first = open, .open = open, .close = *close};
  llvm::append_range(list.args, listAt(file, open));
  return list;
}

/// A constructor's arguments may be in braces.
std::optional<Call> listUpTo(const SourceFile &file, size_t close) {
  if (!file.is(close, tok::r_brace))
    return listFrom(file, opening(file, close));
  size_t open = close;
  for (int depth = 1; depth > 0 && open > 0;) {
    --open;
    depth += file.is(open, tok::r_brace) - file.is(open, tok::l_brace);
  }
  return listFrom(file, open);
}

/// A lambda or an operator goes by its place.
std::optional<Signature> signatureOf(const RuleContext &context, const Spellings &spellings,
                                     const Declaration &declaration) {
  std::optional<Mention> name = calleeBefore(declaration.file(), *declaration.list);
  std::optional<Call> list = name ? callOf(*name) : listFrom(declaration.file(), *declaration.list);
  if (!list || (!name && !context.facts().has<StateFunction>(list->key())))
    return std::nullopt;
  const Range *own = llvm::find_if(
      list->args, [&](Range parameter) { return parameter.contains(declaration.type.range()); });
  return Signature{name ? spellings.functionOf(name->name)
                        : "the function at " + placeOf(context.tree(), list->key()),
                   list->args.size(), own - list->args.begin()};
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

/// Returns whether the list at `call` can lose the state, or already has.
bool removeFrom(const RuleContext &context, const Call &call, size_t index, Parameter &parameter) {
  const SourceFile &file = *call.file;
  if (!parameter.lists.insert(call.key()).second)
    return true;
  if (index >= call.args.size())
    return false;
  Range state = call.args[index];
  if (context.isEdited({file.path, state.begin}))
    return true;
  // `Layer layer();` would declare a function.
  auto isVariable = [](const Reference &name) {
    return name.role == Reference::Definition && name.entity != Reference::Function;
  };
  bool losesBrackets =
      call.args.size() == 1 &&
      llvm::any_of(referencesAt(context.facts(), file, file.tokens[call.open - 1]), isVariable);
  parameter.removals.push_back({file.path, losesBrackets
                                               ? file.span(call.open, call.close)
                                               : call.argsWithSeparators(index, index + 1)});
  return context.covers(file) && !context.isHeld(call.key()) &&
         (isRepeatable(context, file, state) || getsState(file, state));
}

void block(const Tree &tree, const Location &use, Parameter &parameter) {
  parameter.obstacle =
      placeOf(tree, use) + " uses its function in a way that cannot change with it";
}

void addRemoval(const RuleContext &context, const Mention &name, bool isMacro,
                const Signature &signature, Parameter &parameter) {
  size_t index = std::get<2>(signature);
  std::optional<Call> call = callOf(name);
  Meaning meaning = meaningOf(context.facts(), name, call, parameter);
  if (meaning == Meaning::Other ||
      (meaning == Meaning::Unknown && !mayMean(name, call, isMacro, signature)))
    return;
  if (!call || !removeFrom(context, *call, index, parameter) ||
      (parameter.hasRival && (isMacro || !parameter.hasOwnName)))
    return block(context.tree(), name.where(), parameter);
  parameter.names.push_back(name);
  if (meaning == Meaning::Unknown && context.parsed() && !call->arg(index).contains("THCState"))
    parameter.guess = name.where();
}

/// The compiler also finds the calls that do not spell the name: of a constructor, of a lambda, or
/// through a macro.
void findUnnamedCalls(const RuleContext &context, std::map<Signature, Parameter> &parameters) {
  std::multimap<Symbol, std::pair<size_t, Parameter *>> bySymbol;
  for (auto &[signature, parameter] : parameters)
    for (Symbol function : parameter.functions)
      bySymbol.insert({function, {std::get<2>(signature), &parameter}});
  for (const Location &close : context.facts().places<StateFunction>()) {
    const SourceFile &file = context.tree().file(close.file);
    std::optional<Call> list = listUpTo(file, file.tokenAt(close.offset));
    for (const StateFunction &function : context.facts().at<StateFunction>(close))
      for (auto [index, parameter] :
           llvm::make_second_range(llvm::make_range(bySymbol.equal_range(function.symbol))))
        if (!context.isEdited(close) && !parameter->lists.contains(close) &&
            (!list || parameter->hasRival || !removeFrom(context, *list, index, *parameter)))
          block(context.tree(), close, *parameter);
  }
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
    std::optional<Signature> signature = signatureOf(context, spellings, declaration);
    if (!signature)
      continue;
    Parameter &parameter = parameters[*signature];
    parameter.declarations.push_back(&declaration);
    const SourceFile &file = declaration.file();
    for (const StateFunction &function :
         context.facts().at<StateFunction>(file.at(*closing(file, *declaration.list)))) {
      parameter.functions.insert(function.symbol);
      parameter.hasRival |= function.hasRival;
      parameter.hasOwnName &= function.hasOwnName;
    }
  }
  return parameters;
}

bool isSpelled(const Tree &tree, StringRef word) {
  return llvm::any_of(tree.files(),
                      [&](const SourceFile &file) { return StringRef(file.text).contains(word); });
}

Finding removal(const Tree &tree, const Signature &signature, const Parameter &parameter) {
  const Declaration &first = *parameter.declarations.front();
  std::optional<Mention> spelled = calleeBefore(first.file(), *first.list);
  std::string function = spelled ? spelled->name : std::get<0>(signature);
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
  findUnnamedCalls(context, parameters);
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
      context.report(removal(context.tree(), signature, parameter));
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
