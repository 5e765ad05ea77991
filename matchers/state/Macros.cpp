#include "matchers/state/Macros.h"

#include "matchers/core/Outline.h"

namespace thcm::state {

constexpr int MaxNesting = 16;

Macros::Macros(const RuleContext &context, std::function<bool(const Location &)> isRemoved)
    : context(context), isRemoved(std::move(isRemoved)) {
  for (const SourceFile &file : context.tree().files())
    for (const Directive &line : file.directives) {
      size_t name = line.first + 2;
      if (line.name == "define" && context.covers(file) && name < line.last &&
          file.tokens[name].end == file.tokens[name + 1].begin)
        if (std::optional<Call> list = callOf({&file, name, name}))
          definitions[file.spelling(name)].push_back(*list);
    }
}

std::optional<Macros::Parameter> Macros::parameterFor(const Location &argument) const {
  const SourceFile &file = context.tree().file(argument.file);
  size_t token = file.tokenAt(argument.offset), open = token - 1, index = 0;
  for (; open < token && !file.is(open, tok::l_paren) && !file.is(open, tok::semi); --open) {
    index += file.is(open, tok::comma);
    if (file.is(open, tok::r_paren))
      open = opening(file, open);
  }
  bool isWhole = llvm::is_contained({"(", ","}, file.spelling(token - 1)) &&
                 llvm::is_contained({")", ","}, file.spelling(token + 1));
  auto found = definitions.find(file.spelling(open - 1));
  if (!isWhole || found == definitions.end() || llvm::any_of(found->second, [&](const Call &list) {
        return index >= list.args.size() || list.arg(index).ends_with("...");
      }))
    return std::nullopt;
  return Parameter{found->first(), index};
}

std::vector<Location> Macros::usesOf(Parameter parameter) const {
  std::vector<Location> uses;
  for (const Call &list : definitions.at(parameter.first))
    for (size_t i = list.close; i <= macroAround(*list.file, list.close)->last; ++i)
      if (list.file->spelling(i) == list.arg(parameter.second))
        uses.push_back(list.file->at(i));
  return uses;
}

bool Macros::isGone(const Location &use, int depth) const {
  if (isRemoved(use))
    return true;
  std::optional<Parameter> parameter = depth < MaxNesting ? parameterFor(use) : std::nullopt;
  return parameter && llvm::all_of(usesOf(*parameter),
                                   [&](const Location &inner) { return isGone(inner, depth + 1); });
}

std::vector<Finding> Macros::removals(ArrayRef<Location> states) const {
  std::map<Parameter, Finding> findings;
  for (std::vector<Location> pending = states; !pending.empty();) {
    Location use = std::move(pending.back());
    pending.pop_back();
    std::optional<Parameter> parameter = isRemoved(use) ? std::nullopt : parameterFor(use);
    if (!parameter || findings.contains(*parameter) || !isGone(use))
      continue;
    const Call &list = definitions.at(parameter->first).front();
    findings[*parameter] = {.file = list.file->path, .range = list.args[parameter->second]};
    llvm::append_range(pending, usesOf(*parameter));
  }

  for (const SourceFile &file : context.tree().files())
    for (size_t i = 0; !findings.empty() && i < file.tokens.size(); ++i)
      for (auto entry = findings.lower_bound({file.spelling(i), 0});
           entry != findings.end() && entry->first.first == file.spelling(i); ++entry) {
        size_t index = entry->first.second;
        if (std::optional<Call> call = callOf({&file, i, i});
            call && index < call->args.size() && !context.isEdited(file.at(i)))
          entry->second.edits.push_back({file.path, call->argsWithSeparators(index, index + 1)});
      }
  std::vector<Finding> all;
  all.reserve(findings.size());
  for (auto &[parameter, finding] : findings)
    all.push_back(finding.exact("removed from the macro " + parameter.first + " and all its uses"));
  return all;
}

} // namespace thcm::state
