// docs/rules.md and docs/errors.md are written from the rules. To bring them up to date, run this
// with THCM_UPDATE_FIXTURES=1.
#include "matchers/api/Describe.h"
#include "matchers/api/Table.h"
#include "matchers/core/Template.h"
#include "tool/explain/Errors.h"
#include "tool/frontend/PythonNames.h"
#include "tool/support/Files.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

namespace thcm::test {
namespace {

namespace json = llvm::json;

/// A rule's texts are plain, and hold such things as `TH*Blas_*` and `data<T>()`.
std::string markdown(StringRef text) {
  std::string escaped;
  for (auto [index, c] : llvm::enumerate(text)) {
    bool isInWord = index > 0 && llvm::isAlnum(text[index - 1]);
    if (StringRef("*<[|\\`$").contains(c) || (c == '_' && !isInWord))
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string anchorOf(StringRef rule) { return llvm::join(llvm::split(rule, '/'), ""); }

void expectCurrent(const std::string &name, json::Object data) {
  const std::string path = THCM_SOURCE_DIR "/docs/" + name;
  const std::string page = renderTemplate(
      llvm::cantFail(readFile(THCM_SOURCE_DIR "/tests/report/" + name + ".mustache")),
      std::move(data));
  if (std::getenv("THCM_UPDATE_FIXTURES"))
    llvm::cantFail(writeFile(path, page));
  EXPECT_TRUE(llvm::cantFail(readFile(path)) == page)
      << path << " is out of date; run\n  THCM_UPDATE_FIXTURES=1 build/bin/report_tests";
}

json::Object dataOf(const Rule &rule) {
  std::string example;
  for (auto [sign, code] : {std::pair('-', rule.before), {'+', rule.after}})
    for (StringRef line : llvm::split(code, '\n'))
      if (!code.empty())
        example += ((line == "..." ? ' ' : sign) + line.str()).append("\n");
  json::Array renames;
  for (const api::Row *row : api::table().rowsOf(rule.name)) {
    if (!row->to())
      continue;
    const api::Description form = api::describe(*row);
    const std::string notes =
        form.scope + (form.scope.empty() || row->note.empty() ? "" : "; ") + row->note;
    renames.push_back(
        json::Object{{"from", form.old}, {"to", form.now}, {"notes", markdown(notes)}});
  }
  auto ifAny = [](const std::string &text) { return text.empty() ? json::Value(false) : text; };
  return json::Object{{"name", rule.name},
                      {"anchor", anchorOf(rule.name)},
                      {"summary", markdown(rule.summary)},
                      {"why", ifAny(markdown(rule.why))},
                      {"limits", ifAny(markdown(rule.limits))},
                      {"example", ifAny(example)},
                      {"onRequest", rule.selection == Selection::OnRequest},
                      {"always", rule.selection == Selection::Always},
                      {"hasRenames", !renames.empty()},
                      {"renames", std::move(renames)}};
}

TEST(RuleReference, IsCurrent) {
  std::map<StringRef, json::Object> byName;
  for (const Rule &rule : allRules()) {
    EXPECT_FALSE(rule.summary.empty() || rule.why.empty()) << rule.name.str();
    EXPECT_TRUE(byName.emplace(rule.name, dataOf(rule)).second) << rule.name.str();
  }
  json::Array rules;
  for (auto &[name, data] : byName)
    rules.push_back(std::move(data));
  expectCurrent("rules.md", json::Object{{"rules", std::move(rules)}});
}

json::Array nameRows(llvm::function_ref<bool(StringRef)> isWanted) {
  llvm::MapVector<StringRef, std::vector<std::string>> byAdvice;
  for (const api::Row &row : api::table().rows())
    if (!row.advice.empty() && isWanted(row.symbol) && row.symbol != "*" && row.symbol != "<*")
      byAdvice[row.advice].push_back("`" + row.symbol + "`");
  json::Array rows;
  for (const auto &[advice, names] : byAdvice)
    rows.push_back(json::Object{{"names", llvm::join(names, ", ")}, {"advice", markdown(advice)}});
  return rows;
}

TEST(ErrorReference, IsCurrent) {
  json::Array errors, python;
  for (const Diagnosis &known : knownErrors())
    errors.push_back(json::Object{{"error", known.error},
                                  {"cause", known.cause},
                                  {"fix", known.rule.empty()
                                              ? known.fix
                                              : "`thc-migrate apply`, by [`" + known.rule +
                                                    "`](rules.md#" + anchorOf(known.rule) + ")."}});
  for (const Yaml &row : pythonNames()) {
    const std::vector<std::string> names = oldNamesOf(row);
    const std::string now = newCodeOf(row, names.size() == 1 ? names[0] : "NAME");
    if (!StringRef(names[0]).starts_with("THNN."))
      python.push_back(
          json::Object{{"names", "`" + llvm::join(names, "`, `") + "`"},
                       {"fix", now.empty() ? "By hand: " + markdown(row.get("advice").trim())
                                           : "`" + now + "`"}});
  }
  auto isHeader = [](StringRef name) { return name.starts_with("<"); };
  expectCurrent("errors.md", json::Object{{"errors", std::move(errors)},
                                          {"headers", nameRows(isHeader)},
                                          {"names", nameRows(std::not_fn(isHeader))},
                                          {"python", std::move(python)}});
}

} // namespace
} // namespace thcm::test
