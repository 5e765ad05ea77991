#include "tool/output/Explain.h"

#include "matchers/core/Legacy.h"
#include "matchers/core/PipelineRules.h"
#include "matchers/core/Rename.h"
#include "tool/census/RuleSet.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

namespace thcm {
namespace {

constexpr size_t Width = 96, NameWidth = 26, OldNameWidth = 36;

/// The cursor is already at column `indent`.
void printWrapped(llvm::raw_ostream &out, StringRef text, size_t indent) {
  size_t column = indent;
  for (StringRef word : llvm::split(text, ' ')) {
    if (column > indent && column + 1 + word.size() > Width) {
      (out << '\n').indent(indent);
      column = indent;
    }
    out << (column > indent ? " " : "") << word;
    column += word.size() + (column > indent);
  }
  out << '\n';
}

void printRule(llvm::raw_ostream &out, const Rule &rule) {
  out << rule.name << "\n  ";
  printWrapped(out, rule.summary, 2);
  for (auto [title, text] : {std::pair{"Why", rule.why},
                             {"Before", rule.before},
                             {"After", rule.after},
                             {"Limits", rule.limits}}) {
    if (text.empty())
      continue;
    out << '\n' << title << '\n';
    for (StringRef line : llvm::split(text, '\n'))
      if (text == rule.before || text == rule.after)
        out << "  " << line << '\n';
      else
        printWrapped(out << "  ", line, 2);
  }
  std::vector<Rename> renames = renamesOf(rule.name);
  out << (renames.empty() ? "" : "\nRenames\n");
  for (const Rename &row : renames)
    out << "  " << llvm::left_justify(row.from, OldNameWidth) << ' ' << row.to << '\n';
}

/// Accepts `THCTensor_(copy)` and `THC/THC.h` as people write them.
const Rule *ruleForSymbol(StringRef symbol) {
  std::string name = symbol.trim("<>\"").str();
  std::erase_if(name, [](char c) { return c == '(' || c == ')'; });
  bool isHeader = StringRef(name).contains('.');
  for (const Rule &rule : allRules())
    if (rule.handles && rule.handles(isHeader ? "<" + name + ">" : name))
      return &rule;
  return (isHeader ? isLegacyHeader(name) : isLegacyName(name)) ? findRule(UnportedRule) : nullptr;
}

} // namespace

Error explain(StringRef subject, llvm::raw_ostream &out) {
  bool listed = false;
  for (const Rule &rule : allRules())
    if (subject.empty() || subject == rule.family()) {
      printWrapped(out << llvm::left_justify(rule.name, NameWidth), rule.summary, NameWidth);
      listed = true;
    }
  if (listed)
    return Error::success();

  const Rule *rule = findRule(subject) ? findRule(subject) : ruleForSymbol(subject);
  if (!rule)
    return fail("'" + subject + "' is neither a rule nor a legacy symbol; did you mean '" +
                nearestRuleName(subject) + "'?");
  if (rule->name == UnportedRule && subject != UnportedRule)
    out << "No rule ports " << subject << ", so each use of it is reported.\n\n";
  printRule(out, *rule);
  return Error::success();
}

} // namespace thcm
