#include "tool/explain/Explain.h"

#include "matchers/api/Describe.h"
#include "matchers/api/Table.h"
#include "matchers/core/Legacy.h"
#include "matchers/core/PipelineRules.h"
#include "matchers/tensor/Rows.h"
#include "tool/census/RuleSet.h"
#include "tool/explain/Errors.h"
#include "tool/frontend/PythonNames.h"
#include "tool/support/Nearest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Regex.h"

namespace thcm {
namespace {

constexpr size_t Width = 96, NameWidth = 26, OldNameWidth = 36, MostRows = 100;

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
}

/// With a `use`, the rows are that one name's, and their headers and caveats are shown too.
void printRows(llvm::raw_ostream &out, ArrayRef<const api::Row *> rows, const api::Use &use = {}) {
  if (rows.empty())
    return;
  bool hasCalls = llvm::any_of(rows, [](const api::Row *row) { return row->replacesCall(); });
  out << (hasCalls ? "\nForms, without the state\n" : "\nRenames\n");
  for (const api::Row *row : rows) {
    api::Description form = api::describe(*row, use);
    out << "  " << llvm::left_justify(form.old, OldNameWidth) << ' ' << form.now;
    if (!use.symbol.empty() && !row->to()->headers.empty())
      out << ", from <" << llvm::join(row->to()->headers, "> and <") << '>';
    out << (form.scope.empty() ? "" : "; ") << form.scope;
    if (!use.symbol.empty() && row->hasCaveatFor(use.dtypes.empty() ? row->dtypes : use.dtypes))
      out << "; " << row->note;
    out << '\n';
  }
}

std::vector<const api::Row *> rowsOf(const Rule &rule) {
  std::vector<const api::Row *> rows = api::table().rowsOf(rule.name);
  std::erase_if(rows, [](const api::Row *row) { return !row->to(); });
  return rows;
}

/// The name as the census has it, for `THCTensor_(copy)`, `THCudaFree()`, `THCNumerics<T>::lt`,
/// `at::cuda::CUDA_tensor_apply2` and `THC/THC.h` as people write them.
std::string censusName(StringRef symbol) {
  symbol = symbol.trim(" <>\"'*&;");
  if (languageOf(symbol) == Language::Header)
    return ("<" + symbol + ">").str();
  while (symbol.consume_front("at::") || symbol.consume_front("cuda::") ||
         symbol.consume_front("torch::"))
    ;
  auto isWord = [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; };
  StringRef name = symbol.take_while(isWord), rest = symbol.drop_front(name.size());
  return (name + (name.ends_with("_") && rest.consume_front("(") ? rest.take_while(isWord) : ""))
      .str();
}

/// Rules for Python and build files watch no names, but what they port is in their texts.
bool speaksOf(const Rule &rule, StringRef name) {
  llvm::Regex word("(^|[^A-Za-z0-9_])" + llvm::Regex::escape(name) + "($|[^A-Za-z0-9_])");
  bool isCode = name.find_first_of("_.") != StringRef::npos || name != name.lower();
  return isCode && (word.match(rule.before) || word.match(rule.summary));
}

const Rule *ruleAbout(StringRef name) {
  if (const Rule *rule = ruleFor(name))
    return rule;
  for (const Rule &rule : allRules())
    if (speaksOf(rule, name.trim("<>")))
      return &rule;
  return nullptr;
}

/// False if `symbol` is not a legacy one.
bool explainSymbol(StringRef symbol, llvm::raw_ostream &out) {
  std::string name = censusName(symbol);
  StringRef header = StringRef(name).trim("<>");
  const Rule *rule = ruleAbout(name);
  if (!rule && !(header == name ? isLegacyName(name) : isLegacyHeader(header)))
    return false;
  api::Use use{name};
  auto function = tensor::operationOf(name);
  if (function)
    use = tensor::withKind({tensor::symbolOf(function->first, "_" + function->second)},
                           function->first);
  std::vector<const api::Row *> rows = api::rowsFor(use);
  std::erase_if(rows, [&](const api::Row *row) { return !rule || row->rule != rule->name; });
  // A rule with rows for tensors answers for all their functions, also those that it only reports.
  if (!rule || (function && rows.empty() && !rowsOf(*rule).empty())) {
    printWrapped(out,
                 ("No rule ports " + symbol + ", so each use of it is reported as manual. Write " +
                  api::table().adviceFor(name) + ".")
                     .str(),
                 0);
    return true;
  }
  printRule(out, *rule);
  rows.empty() ? printRows(out, rowsOf(*rule)) : printRows(out, rows, use);
  return true;
}

void printPythonRows(llvm::raw_ostream &out, const Rule &rule) {
  StringRef title = "\nPython\n";
  for (const Yaml &row : pythonNames())
    for (const std::string &old : oldNamesOf(row))
      if (row.get("rule") == rule.name)
        out << std::exchange(title, "") << "  " << llvm::left_justify(old, OldNameWidth) << ' '
            << (row.find("new") ? newCodeOf(row, old)
                                : "by hand: " + row.get("advice").trim().str())
            << '\n';
}

void printDiagnosis(llvm::raw_ostream &out, const Diagnosis &found) {
  constexpr size_t Indent = 9;
  if (!found.error.empty())
    out << printable(found.error) << '\n';
  printWrapped(out << "  Cause: ", found.cause, Indent);
  if (const Rule *rule = findRule(found.rule)) {
    printWrapped(out << "  Rule:  ", found.rule + ". " + rule->summary.str(), Indent);
    out << "  Next:  thc-migrate apply .\n";
  } else {
    printWrapped(out << "  Fix:   ", found.fix, Indent);
  }
}

Error explainError(StringRef log, llvm::raw_ostream &out) {
  constexpr size_t MostShown = 5;
  const std::vector<Diagnosis> all = diagnose(log);
  if (all.empty())
    return fail("nothing is known about this error; if the tree is old, 'thc-migrate scan .' lists "
                "what it needs");
  llvm::interleave(
      ArrayRef(all).take_front(MostShown), [&](const Diagnosis &one) { printDiagnosis(out, one); },
      [&] { out << '\n'; });
  if (all.size() > MostShown)
    out << "\nThe log shows " << all.size() - MostShown << " more known causes.\n";
  return Error::success();
}

Error unknown(StringRef subject) {
  std::vector<StringRef> known;
  for (const Rule &rule : allRules())
    llvm::append_values(known, rule.name, rule.family());
  for (const api::Row &row : api::table().rows())
    if (row.to())
      known.emplace_back(row.symbol);
  return fail("'" + subject + "' is neither a rule nor a legacy symbol" +
              didYouMean(subject, known));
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

  if (const Rule *rule = findRule(subject)) {
    printRule(out, *rule);
    printPythonRows(out, *rule);
    if (std::vector<const api::Row *> rows = rowsOf(*rule); rows.size() <= MostRows)
      printRows(out, rows);
    else
      out << "\n'thc-migrate explain NAME' shows what one function becomes.\n";
    return Error::success();
  }
  // A symbol may come with its arguments, but with no other words before those.
  if (subject.trim().take_until([](char c) { return c == '(' || c == '<'; }).find_first_of(" \n") !=
      StringRef::npos)
    return explainError(subject, out);
  if (std::optional<Diagnosis> found = diagnosePythonName(subject)) {
    printDiagnosis(out, *found);
    return Error::success();
  }
  if (explainSymbol(subject, out))
    return Error::success();
  return subject.contains(' ') ? explainError(subject, out) : unknown(subject);
}

} // namespace thcm
