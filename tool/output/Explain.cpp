#include "tool/output/Explain.h"

#include "matchers/core/Advice.h"
#include "matchers/core/Legacy.h"
#include "matchers/core/PipelineRules.h"
#include "matchers/core/Rename.h"
#include "matchers/tensor/Operations.h"
#include "tool/census/RuleSet.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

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

/// With a `symbol`, only its own rename is shown.
void printRule(llvm::raw_ostream &out, const Rule &rule, StringRef symbol = "") {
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
  std::erase_if(renames, [&](const Rename &row) { return !symbol.empty() && row.from != symbol; });
  out << (renames.empty() ? "" : "\nRenames\n");
  for (const Rename &row : renames)
    out << "  " << llvm::left_justify(row.from, OldNameWidth) << ' ' << row.to
        << (symbol.empty() || row.header.empty() ? "" : ", from <" + row.header.str() + ">")
        << '\n';
}

/// A pattern of the tensor rules as code, with `a`, `b` and so on for the arguments.
std::string spellOut(StringRef pattern, const tensor::Kind &kind) {
  std::string code;
  while (!pattern.empty()) {
    if (pattern.consume_front("ac::"))
      code += "aten_compat::";
    else if (pattern.consume_front("$T"))
      code += kind.element;
    else if (pattern.consume_front("$A"))
      code += kind.accumulator();
    else if (pattern.consume_front("$D"))
      code += kind.isCuda ? "at::kCUDA" : "at::kCPU";
    else if (unsigned index = 0; pattern.consume_front("$") && !pattern.consumeInteger(10, index))
      (code += static_cast<char>('a' + index)) += pattern.consume_front("*") ? "..." : "";
    else
      code += std::exchange(pattern, pattern.drop_front()).front();
  }
  return code;
}

/// What each form of a tensor function becomes. Empty if the table has none.
std::string formsOf(StringRef function) {
  constexpr StringRef Arguments = "a, b, c, d, e, f, g, h, i";
  auto [kind, operation] =
      tensor::operationOf(function).value_or(std::pair<tensor::Kind, StringRef>());
  auto formWith = [&](size_t count) {
    return tensor::findOperation({.kind = kind, .operation = operation}, {.count = count});
  };
  auto line = [&](StringRef arguments, const tensor::Operation &form) {
    return llvm::formatv("  {0}({1})  ->  {2}{3}{4}\n", operation, arguments,
                         spellOut(form.pattern, kind), form.caveat.empty() ? "" : "; ", form.caveat)
        .str();
  };
  // Only a row that takes any number of arguments answers for more than there are names for.
  const size_t most = Arguments.count(',') + 1;
  if (std::optional<tensor::Operation> form = formWith(most + 1))
    return line("a, ...", *form);
  std::string text;
  for (size_t count = 0; count <= most; ++count)
    if (std::optional<tensor::Operation> form = formWith(count))
      text += line(Arguments.take_front(3 * count).rtrim(", "), *form);
  return text;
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
  // This rule answers for every function of a tensor, also for those that it can only report.
  bool isTabled = rule && rule->name == "tensor/call" && tensor::operationOf(name);
  std::string forms = isTabled ? formsOf(name) : "";
  if (!rule || (isTabled && forms.empty())) {
    printWrapped(out,
                 ("No rule ports " + symbol + ", so each use of it is reported as manual. Write " +
                  adviceFor(name) + ".")
                     .str(),
                 0);
    return true;
  }
  printRule(out, *rule, name);
  out << (isTabled ? "\nForms, without the state\n" : "") << forms;
  return true;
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

  if (const Rule *rule = findRule(subject))
    printRule(out, *rule);
  else if (!explainSymbol(subject, out))
    return fail("'" + subject + "' is neither a rule nor a legacy symbol; did you mean '" +
                nearestRuleName(subject) + "'?");
  return Error::success();
}

} // namespace thcm
