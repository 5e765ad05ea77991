#include "tool/explain/Errors.h"

#include "matchers/api/Describe.h"
#include "matchers/api/Table.h"
#include "matchers/core/Legacy.h"
#include "matchers/core/Rule.h"
#include "tool/frontend/PythonNames.h"
#include "tool/support/Resources.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

namespace thcm {
namespace {

struct Known {
  llvm::Regex match;
  Diagnosis diagnosis;
};

const std::vector<Known> &known() {
  static const std::vector<Known> All = [] {
    const Resource table = resourcesUnder("tool/explain").front();
    std::vector<Fault> faults;
    std::vector<Known> all;
    for (const Yaml &row :
         readEntries(SourceFile(table.path.str(), table.text.str(), Language::Yaml), faults)) {
      auto text = [&](StringRef key) { return row.get(key).str(); };
      all.push_back({llvm::Regex(row.get("match")),
                     {text("error"), text("cause"), text("rule"), text("fix")}});
    }
    if (!faults.empty())
      llvm::reportFatalInternalError("a row of errors.yaml: " + StringRef(faults.front().cause));
    return all;
  }();
  return All;
}

/// How a tool says that it lacks a name, and that name as the tables have it.
struct Lack {
  StringRef pattern, name;
  bool isPython = false;
};

constexpr Lack Lacks[] = {
    {"([^ :]+): No such file or directory", "<\\1>"},
    {"'([^']+)' file not found", "<\\1>"},
    {"open (include|source) file:? '([^']+)'", "<\\2>"},
    {"'([^']+)' (is not a member of|in namespace) '([^']+)'", "\\3::\\1"},
    {"no member named '([^']+)' in (namespace )?'([^']+)'", "\\3::\\1"},
    {"'(const )?(class |struct )?([^' ]+)' has no member (named )?'([^']+)'", "\\3::\\5"},
    {"(identifier|type name|declaration of function) '([^']+)'", "\\2"},
    {"'([^']+)'(:? undeclared| was not declared| has not been declared| does not name)", "\\1"},
    {"undefined (symbol: |reference to ')([A-Za-z0-9_:]+)", "\\2"},
    {"No module named '?([A-Za-z0-9_.]+)", "\\1", true},
    {"module '([^']+)' has no attribute '([^']+)'", "\\1.\\2", true},
    {"cannot import name '([^']+)' from '([^']+)'", "\\2.\\1", true},
    {"'Tensor' object has no attribute '([^']+)'", "Tensor.\\1", true},
    {"name '([^']+)' is not defined", "builtins.\\1", true},
    {"(torch\\.[a-z_.]+) (is|has been) deprecated in favor of", "\\1", true}};

/// Each tool has its own quotes, and a terminal's log has colours.
std::string plain(StringRef line) {
  static const llvm::Regex Colour("\033\\[[0-9;]*[mK]");
  std::string text = line.trim().str();
  while (Colour.match(text))
    text = Colour.sub("", text);
  for (StringRef quote : {"\xE2\x80\x98", "\xE2\x80\x99", "`"})
    for (size_t at; (at = text.find(quote)) != std::string::npos;)
      text.replace(at, quote.size(), "'");
  return text;
}

std::optional<Diagnosis> diagnoseCxxName(const std::string &symbol) {
  const std::string demangled = llvm::demangle(symbol);
  const StringRef name = StringRef(demangled).split('(').first;
  const StringRef word = name.substr(name.rfind(':') + 1);
  const std::string gone = name.str() + " is gone from today's PyTorch or CUDA.";
  const std::string inAten = name.starts_with("torch::") ? ("at::" + word).str() : name.str();
  for (StringRef key : {name, StringRef(inAten), word})
    for (const api::Row *row : api::table().rowsFor(key)) {
      const api::Replacement &now = *row->to();
      return Diagnosis{.cause = now.code == key && !now.headers.empty()
                                    ? name.str() + " needs <" + now.headers.front() +
                                          ">, which used to come through another header."
                                    : name.str() + " is now " + api::describe(*row).now + ".",
                       .rule = row->rule};
    }
  const bool isLegacy =
      name.starts_with("<") ? isLegacyHeader(name.trim("<>")) : isLegacyName(word);
  if (const Rule *rule = isLegacy ? ruleFor(word) : nullptr)
    return Diagnosis{.cause = gone, .rule = rule->name.str()};
  if (isLegacy || api::table().adviceAbout(name))
    return Diagnosis{.cause = gone, .fix = ("Write " + api::table().adviceFor(name) + ".").str()};
  return std::nullopt;
}

std::optional<Diagnosis> diagnoseLine(const std::string &line) {
  for (const Known &row : known())
    if (row.match.match(line))
      return row.diagnosis;
  static const auto Patterns =
      llvm::map_to_vector(Lacks, [](const Lack &lack) { return llvm::Regex(lack.pattern); });
  std::string text = line;
  std::ranges::replace(text, '"', '\'');
  for (auto [lack, pattern] : llvm::zip(Lacks, Patterns)) {
    llvm::SmallVector<StringRef> parts;
    if (!pattern.match(text, &parts))
      continue;
    const std::string name = pattern.sub(lack.name, parts[0]);
    if (auto found = lack.isPython ? diagnosePythonName(name) : diagnoseCxxName(name))
      return found;
  }
  return std::nullopt;
}

} // namespace

std::vector<Diagnosis> knownErrors() {
  std::vector<Diagnosis> all;
  for (const Known &row : known())
    all.push_back(row.diagnosis);
  return all;
}

std::vector<Diagnosis> diagnose(StringRef log) {
  // The commands in a log are longer, and show no cause.
  constexpr size_t LongestLine = 600;
  std::vector<Diagnosis> all;
  for (StringRef line : llvm::split(log, '\n')) {
    const std::string text = plain(line.take_back(LongestLine));
    std::optional<Diagnosis> found = diagnoseLine(text);
    if (!found || llvm::any_of(all, [&](auto &seen) { return seen.cause == found->cause; }))
      continue;
    found->error = text;
    all.push_back(std::move(*found));
  }
  return all;
}

std::optional<Diagnosis> diagnosePythonName(StringRef name) {
  // A row for a module stands for all that is in it.
  for (StringRef part = name; !part.empty(); part = part.take_front(part.rfind('.') + 1).rtrim('.'))
    for (const Yaml &row : pythonNames())
      for (const std::string &old : oldNamesOf(row)) {
        if (StringRef(old).split('(').first != part || (part != name && row.find("stays")))
          continue;
        if (!row.find("new"))
          return Diagnosis{.cause = part.str() + " is gone.",
                           .fix = ("Write " + row.get("advice").trim() + ".").str()};
        return Diagnosis{.cause = old + " is now " + newCodeOf(row, old) + ".",
                         .rule = row.find("rule")         ? row.get("rule").str()
                                 : row.get("gone") == "3" ? "python/python2"
                                                          : "python/renamed"};
      }
  return std::nullopt;
}

} // namespace thcm
