// The schema of the API tables, and that none of their rows goes untested.
#include "matchers/api/Table.h"
#include "matchers/core/Rule.h"
#include "tests/rows/Programs.h"
#include "tests/support/InMemory.h"
#include "tool/support/Files.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::ElementsAre;

std::string errorIn(const std::string &text) {
  return toString(api::Table().add(SourceFile("mine.yaml", text, Language::Yaml)));
}

/// A good row, and then one with these keys too.
std::string errorWith(const std::string &keys) {
  return errorIn("- {rule: r, old: a, aten: b}\n- rule: r\n  old: f\n  " + keys + "\n");
}

TEST(BadRow, IsAnErrorWithItsLine) {
  for (const auto &[keys, error] : std::initializer_list<std::pair<std::string, std::string>>{
           {"aten: g\n  header: h", "5: unknown key 'header'"},
           {"aten: {code: g, header: h}", "4: unknown key 'header'"},
           {"aten: g\n  aten: h", "5: 'aten' is given twice"},
           {"params: tensor, real\n  aten: $0.add_($2)", "5: slot $2 is out of range"},
           {"params: tensor\n  aten: g\n  when: $0 == $1", "6: slot $1 is out of range"},
           {"aten: g<$X>", "4: unknown slot '$X'"},
           {"aten: g$", "4: unknown slot '$'"},
           {"params: tensor", "2: the row has neither a replacement nor advice"},
           {"aten: g\n  params: tensr", "5: unknown type 'tensr'"},
           {"aten: g\n  params: tensor,, real", "5: unknown type ''"},
           {"aten: g\n  params: [tensor]", "5: 'params' takes text; put it in quotes"},
           {"aten: g\n  dtypes: Float Quad", "5: unknown dtype 'Quad'"},
           {"aten: g\n  devices: tpu", "5: 'devices' is cpu or cuda"},
           {"aten: g\n  state: yes", "5: 'state' is true or false"},
           {"aten: g\n  since: 2018-13", "5: '2018-13' is no date; write 2018 or 2018-07"},
           {"aten: g\n  since: 2018\n  until: 2017", "6: the row ends before it starts"},
           {"aten: g\n  caveat: slow", "5: unknown caveat 'slow'"},
           {"aten: g\n  caveat: other", "5: this caveat needs a 'note'"},
           {"aten: g\n  note: slow", "5: a 'note' needs a 'caveat'"},
           {"aten: g\n  rows: 3", "5: expected a list of rows, each a map of keys"}})
    EXPECT_EQ(errorWith(keys), "mine.yaml:" + error) << keys;
  EXPECT_THAT(errorWith("aten: g\n  params: int\n  when: $0 < 2"),
              testing::StartsWith("mine.yaml:6: 'when' is one test"));
  EXPECT_THAT(errorWith("aten: [g"), testing::HasSubstr("it is not YAML"));
  EXPECT_EQ(errorIn("- {old: f, aten: g}"), "mine.yaml:1: the row names no 'rule' to carry it out");
  EXPECT_EQ(errorIn("- {rule: r, aten: g}"), "mine.yaml:1: the row has no 'old' name");
  EXPECT_EQ(errorIn("- {rule: r, old: f*, aten: g}"),
            "mine.yaml:1: 'f*' is no name; only advice may have a glob");
}

TEST(BadRow, ClaimsWhatAnotherDoes) {
  auto pair = [](const std::string &first, const std::string &second) {
    return errorIn("- {old: f, aten: g, rule: r, " + first + "}\n- {old: f, " + second + "}\n");
  };
  const std::string claimed = "mine.yaml:2: f is already claimed by the row at mine.yaml:1",
                    same = "aten: h, rule: r, ";
  EXPECT_EQ(pair("until: 2018-07", same + "since: 2018"), claimed);
  EXPECT_EQ(pair("params: real", same + "params: long"), claimed);
  EXPECT_EQ(pair("dtypes: floating_point", same + "dtypes: Half Int"), claimed);
  EXPECT_EQ(pair("until: 2017", "aten: h, rule: other, since: 2018"), claimed);
  EXPECT_EQ(pair("until: 2017", same + "since: 2018"), "");
  EXPECT_EQ(pair("params: real", same + "params: tensor"), "");
  EXPECT_EQ(pair("devices: cpu", same + "devices: cuda"), "");
  EXPECT_EQ(pair("params: int", same + "params: int, when: $0 == 1"), "");
  EXPECT_EQ(pair("params: int", "fork: h, rule: other"), "");
}

TEST(Group, PassesItsKeysToEachNameAndForm) {
  api::Table table;
  llvm::cantFail(table.add(SourceFile("mine.yaml", R"(
- rule: r
  prefix: TH
  headers: $N.h
  forms: [{until: 2017, aten: old_$N}, {since: 2018, aten: {code: $N, headers: new.h}}]
  rows: [{old: a b=c}]
)",
                                      Language::Yaml)));
  std::vector<std::string> rows;
  for (const api::Row &row : table.rows())
    rows.push_back(row.symbol + " " + row.to()->code + " " + row.to()->headers.front());
  EXPECT_THAT(rows, ElementsAre("THa old_a a.h", "THb old_c c.h", "THa a new.h", "THb c new.h"));
}

TEST(EveryRow, NamesARule) {
  for (const api::Row &row : api::table().rows())
    EXPECT_TRUE(row.rule.empty() ||
                llvm::any_of(allRules(), [&](const Rule &rule) { return rule.name == row.rule; }))
        << row.place;
}

TEST(EveryRow, IsRunOrSaysWhyNot) {
  std::set<const api::Row *> run;
  for (const Suite &suite : allSuites())
    for (const RowCall &call : callsOf(suite))
      run.insert(call.row);
  for (const api::Row &row : api::table().rows())
    EXPECT_TRUE(row.replacements.empty() || run.contains(&row) || !row.unrun.empty())
        << row.place << ": give " << row.symbol << " 'params' or an 'example', or else 'unrun'";
}

TEST(EveryRemoval, HasAPortOrAdvice) {
  const std::string list =
      llvm::cantFail(readFile(THCM_SOURCE_DIR "/tests/rows/recorded/removals.tsv"));
  ASSERT_FALSE(list.empty());
  for (StringRef line : llvm::split(StringRef(list).rtrim(), '\n')) {
    const StringRef name = line.split('\t').first;
    EXPECT_TRUE(!api::table().rowsFor(name).empty() || api::table().adviceAbout(name))
        << line.str();
  }
}

TEST(EveryNameThatLacksAnInclude, CompilesWithIt) {
  std::string code =
      "#include <cuda_runtime.h>\nnamespace at::cuda {}\n#include <c10/macros/Macros.h>\n";
  size_t count = 0;
  for (const api::Row *row : api::table().rowsOf("include/missing"))
    if (StringRef(row->symbol).contains("::"))
      code += "namespace n" + std::to_string(++count) + " { using " + row->symbol + "; }\n";
  const Ported ported = portOf({{"all.cu", code}});
  EXPECT_EQ(ported.port.count(Status::Manual), 0) << ported.findings();
  EXPECT_THAT(ported.text("all.cu"), testing::HasSubstr("#include <thrust/sort.h>"));
}

} // namespace
} // namespace thcm::test
