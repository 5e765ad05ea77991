// docs/rules.md is written from the rules. To bring it up to date, run this with
// THCM_UPDATE_FIXTURES=1.
#include "matchers/api/Describe.h"
#include "matchers/api/Table.h"
#include "matchers/core/Template.h"
#include "tool/support/Files.h"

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

json::Object dataOf(const Rule &rule) {
  std::string example, anchor = rule.name.str();
  std::erase(anchor, '/');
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
                      {"anchor", anchor},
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
  const std::string path = THCM_SOURCE_DIR "/docs/rules.md";
  const std::string page =
      renderTemplate(llvm::cantFail(readFile(THCM_SOURCE_DIR "/tests/report/rules.md.mustache")),
                     json::Object{{"rules", std::move(rules)}});
  if (std::getenv("THCM_UPDATE_FIXTURES"))
    llvm::cantFail(writeFile(path, page));
  EXPECT_TRUE(llvm::cantFail(readFile(path)) == page)
      << "docs/rules.md is out of date; run\n  THCM_UPDATE_FIXTURES=1 build/bin/report_tests";
}

} // namespace
} // namespace thcm::test
