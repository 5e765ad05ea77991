#include "matchers/core/Calls.h"
#include "matchers/core/Place.h"
#include "matchers/core/Rule.h"
#include "matchers/state/Declarations.h"

namespace thcm::state {
namespace {

/// Removes the statement [first, semicolon], in which a value may be given to the name at `name`.
/// In a function, lazyInitCUDA's other job stays: the allocator needs CUDA to be initialised.
bool removeStatement(Finding &finding, Baseline baseline, const SourceFile &file, size_t first,
                     size_t name, size_t semicolon, bool inFunction) {
  Range value = name + 1 < semicolon ? file.span(name + 2, semicolon - 1) : Range();
  StringRef text = file.slice(value);
  if (!text.empty() && text != "NULL" && text != "nullptr" && text != "0" &&
      !getsState(file, value))
    return false;
  if (inFunction && text.contains("lazyInitCUDA")) {
    finding.edits.push_back({file.path, {file.tokens[first].begin, value.begin}});
    // The old name is still there, and the new one came with PyTorch 2.6.
    finding.edits.push_back(
        {file.path, file.span(semicolon - 3, semicolon - 1),
         baseline.torch >= 206 ? "lazyInitDevice(at::kCUDA)" : "lazyInitCUDA()"});
  } else {
    finding.edits.push_back({file.path, withOwnLines(file, file.span(first, semicolon))});
  }
  return true;
}

/// `state = at::globalContext().lazyInitCUDA();`
bool removeAssignment(Finding &finding, Baseline baseline, const SourceFile &file, size_t name) {
  size_t end = name;
  while (end < file.tokens.size() && !file.is(end, tok::semi))
    ++end;
  bool startsStatement = llvm::is_contained({";", "{", "}"}, file.spelling(name - 1));
  return startsStatement && file.is(name + 1, tok::equal) && file.is(end, tok::semi) &&
         removeStatement(finding, baseline, file, name, name, end, /*inFunction=*/true);
}

Finding portVariable(const RuleContext &context, const Uses &uses, const Declaration &declaration) {
  Finding finding = declaration.type.finding();
  const SourceFile &file = declaration.file();
  std::vector<StateVariable> kinds = context.facts().at<StateVariable>(file.at(*declaration.name));
  if (kinds.empty() && context.parsed())
    return finding.manual("this is a field, or was never compiled; remove it with its uses");
  bool isGlobal = !kinds.empty() && kinds.front().isGlobal;

  for (const Location &use : uses.of(declaration)) {
    const SourceFile &user = context.tree().file(use.file);
    if (!context.isEdited(use) &&
        !removeAssignment(finding, context.baseline(), user, user.tokenAt(use.offset)))
      return finding.manual("this state stays, as " + placeOf(context.tree(), use) +
                            " still uses it; port that, and run again");
  }
  if (!removeStatement(finding, context.baseline(), file, declaration.first, *declaration.name,
                       declaration.last + 1, !isGlobal))
    return finding.manual("this state is not PyTorch's global one; remove it with what makes it");
  if (isGlobal &&
      file.slice(file.span(declaration.first, declaration.last)).contains("lazyInitCUDA"))
    return finding.review("removed; CUDA now starts at its first use, and not at import");
  return finding.exact("removed; PyTorch keeps no such state");
}

/// The whole of `struct THCState;`, or of a typedef of that name, if it starts at this mention.
std::optional<Range> forwardDeclarationAt(const Mention &name) {
  const SourceFile &file = *name.file;
  bool isTypedef =
      file.spelling(name.first - 2) == "typedef" && file.spelling(name.last + 1) == "THCState";
  size_t end = name.last + 1 + isTypedef;
  if (file.spelling(name.first - 1) != "struct" || !file.is(end, tok::semi))
    return std::nullopt;
  return file.span(name.first - 1 - isTypedef, end);
}

/// They go once no other mention of the type is left.
void removeForwardDeclarations(RuleContext &context) {
  std::vector<Finding> findings;
  for (const Mention &name : context.mentions()) {
    if (name.name != "THCState" || (!findings.empty() && findings.back().file == name.file->path &&
                                    findings.back().range.contains(name.range())))
      continue;
    std::optional<Range> all = forwardDeclarationAt(name);
    if (!all)
      return;
    findings.push_back({.file = name.file->path, .range = *all});
    findings.back().remove(withOwnLines(*name.file, *all));
  }
  for (Finding &finding : findings)
    context.report(finding.exact("removed, as nothing names the type any more"));
}

/// A port by hand may have renamed THC's query for the stream, and left it the state.
void removeStrayArguments(RuleContext &context, const Uses &uses) {
  for (const Location &use : uses.all()) {
    const SourceFile &file = context.tree().file(use.file);
    const size_t token = file.tokenAt(use.offset);
    if (file.spelling(token - 2) != "getCurrentCUDAStream" || !file.is(token + 1, tok::r_paren) ||
        context.isEdited(use))
      continue;
    Finding finding{.file = file.path, .range = file.tokens[token], .isNeededToRun = true};
    finding.remove(finding.range);
    context.report(finding.exact("removed; ATen's query takes no state"));
  }
}

void propose(RuleContext &context) {
  std::vector<Declaration> parameters, variables;
  for (const Mention &name : context.mentions()) {
    const SourceFile &file = *name.file;
    // As a statement of its own, this still compiles.
    if (name.name == "lazyInitCUDA" && file.is(name.last + 3, tok::semi) &&
        !file.slice({file.lineAt(name.range().begin).begin, name.range().begin}).contains('='))
      context.dismiss(file, name.range());
    else if (std::optional<Declaration> found = declarationAt(name);
             found && name.name == "THCState")
      (found->list ? parameters : variables).push_back(*found);
  }
  if (parameters.empty() && variables.empty())
    return;
  Uses uses(context);
  removeStrayArguments(context, uses);
  portParameters(context, uses, parameters);
  for (const Declaration &variable : variables)
    context.report(portVariable(context, uses, variable));
  removeForwardDeclarations(context);
}

} // namespace

static Rule variableRule() {
  return {.name = "state/variable",
          .phase = Phase::Uses,
          .summary = "Removes THCState variables, externs and parameters once nothing uses them.",
          .why = "ATen keeps streams, handles and memory by itself. A parameter goes from all of a "
                 "function's declarations and calls together, or from none. A function "
                 "that would then meet another overload gets the suffix _gpu.",
          .before = "THCState *state = at::globalContext().lazyInitCUDA();\n"
                    "scale(state, input);",
          .after = "at::globalContext().lazyInitDevice(at::kCUDA);\n"
                   "scale(input);",
          .limits = "A state that is a field, or that unported code still uses, is reported. So is "
                    "a parameter of a function whose address is taken.",
          .handles = anyOf({"THCState", "lazyInitCUDA", "getTHCState"}),
          .observe = observeStates,
          .propose = propose};
}

static const Registration Rules{variableRule};

} // namespace thcm::state
