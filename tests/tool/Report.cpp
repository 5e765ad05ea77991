// The text report, at its three lengths.
#include "tests/support/Cli.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string Fixtures = THCM_SOURCE_DIR "/fixtures/";

TEST(TextReport, PutsWhatNeedsAPersonFirstAndFitsAScreenWithoutIt) {
  for (const char *tree : {"rules/extension_blocked", "rules/python_tensors", "rules/removals"}) {
    const Outcome brief = runTool({"scan", "."}, Fixtures + tree + "/legacy");
    const size_t rest = std::min(
        {brief.out.find(": review: "), brief.out.find(": hazard: "), brief.out.find("\n\n")});
    EXPECT_THAT(brief.out.substr(rest), Not(HasSubstr(": manual: ")));
    EXPECT_THAT(brief.out, AllOf(Not(HasSubstr(": exact: ")), HasSubstr("Next:\n")));
    EXPECT_LE(std::count(brief.out.begin() + static_cast<long>(rest), brief.out.end(), '\n'), 40);
  }
}

TEST(TextReport, VerboseListsEveryFindingAndQuietOnlyCountsThem) {
  const Scratch tree(Files{{"a.cpp", "#include <THC/THC.h>\nvoid f() { THError(\"no\"); }\n"}});
  EXPECT_THAT(runTool({"scan", ".", "--verbose"}, tree.path()).out,
              HasSubstr("a.cpp:2:12: exact: "));
  EXPECT_THAT(runTool({"scan", "."}, tree.path()).out, StartsWith("  error      1 exact\n"));
  const Outcome quiet = runTool({"scan", ".", "--quiet"}, tree.path());
  EXPECT_EQ(quiet.out + quiet.err, "2 findings: 2 exact, 0 review, 0 manual, 0 hazard.\n");
  EXPECT_EQ(runTool({"scan", ".", "--quiet", "--verbose"}, tree.path()).status, 2);
}

TEST(TextReport, EndsWithTheCommandsForThisTreeAsWordsOfAShell) {
  const Scratch folder;
  folder.write(readTree(Fixtures + "ffi"), "it's $(old)");
  const Outcome outcome = runTool({"apply", "it's $(old)", "--out", "new"}, folder.path());
  EXPECT_THAT(outcome.out, ContainsRegex("Next:\n  thc-migrate check new +# "));
  EXPECT_THAT(outcome.out, HasSubstr(R"(thc-migrate verify 'it'\''s $(old)' new )"));
  EXPECT_THAT(outcome.out, HasSubstr("(cd new && python build.py) "));
}

TEST(PreCommitHook, FailsOnLegacyCodeAndPassesOnItsPort) {
  const std::string hooks = run({"cat", THCM_SOURCE_DIR "/.pre-commit-hooks.yaml"}).out;
  const std::string arguments =
      llvm::StringRef(hooks).split("entry: thc-migrate").second.split('\n').first.str();
  const Scratch tree(readTree(Fixtures + "extension/square"));
  const Words hook = {"sh", "-c", "'" THCM_PROGRAM "'" + arguments};
  EXPECT_EQ(run(hook, tree.path()).status, 1);
  ASSERT_EQ(runTool({"apply", "."}, tree.path()).status, 0);
  EXPECT_EQ(run(hook, tree.path()).status, 0);
}

} // namespace
} // namespace thcm::test
