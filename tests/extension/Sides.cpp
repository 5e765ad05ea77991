// What a legacy side in a process of its own makes possible, and what the verdict says it knows.
#include "tests/support/Cli.h"
#include "tests/support/Scratch.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

std::string replaced(llvm::StringRef text, llvm::StringRef old, llvm::StringRef now) {
  EXPECT_TRUE(text.contains(old)) << old.str();
  return llvm::join(llvm::split(text, old), now);
}

/// A port by hand, whose gradient has the wrong sign.
constexpr const char *StaticLayer = R"(import torch, tally
class Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, by):
        ctx.by = by
        return torch.ops.tally.scaled(x, by)
    @staticmethod
    def backward(ctx, grad):
        return torch.ops.tally.scaled(grad, -ctx.by), None
def tripled(x):
    return Scale.apply(x, 3.0)
)";

/// The tree is in old/, and its port in new/.
class Sides : public testing::Test {
protected:
  void SetUp() override {
    trees.write(readTree(THCM_SOURCE_DIR "/fixtures/verify/trees/state"), "old");
    ASSERT_EQ(runTool({"apply", "old", "--out", "new"}, trees.path()).status, 0);
  }

  void edit(const std::string &file, llvm::StringRef old, llvm::StringRef now) const {
    trees.write({{file, replaced(trees.read().at(file), old, now)}});
  }

  void plantFaults() const {
    edit("new/tally.cpp", "tickets += 1", "tickets += tickets ? 2 : 1");
    edit("new/tally.cpp", "(x - value) * rate", "(x - value) * rate * (rate < 0.1 ? 1.001 : 1)");
    trees.write({{"new/layers.py", StaticLayer}});
  }

  Outcome verify(Words options) const {
    options.insert(options.begin(), {"verify", "old", "new", "--device=cpu"});
    return runTool(options, trees.path(), {"TMPDIR=" + temporary.path()});
  }

  Scratch trees, temporary;
};

TEST_F(Sides, StateClassesOperatorsAndLayersAreEquivalentOnTheTreesOwnTest) {
  const Outcome outcome = verify({"--report", "report.txt"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("no command was given: the tree's test_tally.py"));
  EXPECT_THAT(outcome.err, ContainsRegex("equivalent: .* edits? exercised \\(100%\\)"));
  for (const char *function :
       {"tally.next_ticket", "tally.draw", "tally.Mean.add", "tally.Mean.rate=", "tally.restarted",
        "tally.tally::scaled", "layers.py:Scale"})
    EXPECT_THAT(trees.read().at("report.txt"), HasSubstr(function + std::string(": equivalent")));
}

TEST_F(Sides, AWrongCounterAWrongDriftAndAWrongGradientDiffer) {
  plantFaults();
  const Outcome outcome = verify({"--", "python", "test_tally.py"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  for (const char *pattern :
       {"next_ticket: different[^\n]*\n  result: the result: legacy 2, ported 3",
        "Mean.add: different", "Scale: different[^\n]*\n  value: [^\n]*gradient",
        "tally.draw: equivalent"})
    EXPECT_THAT(outcome.out, ContainsRegex(pattern));
}

TEST_F(Sides, TooFewEditsReachedAndCallsLeftOutAreIncomplete) {
  const Outcome outcome =
      verify({"--min-coverage=50", "--", "python", "-c",
              ("import torch, tally; x = torch.ones(2); op = torch.ops.tally.scaled;"
               "op(x, 2.0); op(x.to_sparse(), 2.0)")});
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("scaled: partly compared: 1 of 2 calls agreed"));
  EXPECT_THAT(outcome.out, HasSubstr("1 function had calls left out; no call reached an edit"));
}

TEST_F(Sides, AnotherPythonRunsTheLegacySideUntouched) {
  // No old environment is at hand, so the legacy Function must run on this one.
  trees.write({{"old/layers.py", replaced(StaticLayer, "-ctx.by", "ctx.by")}});
  plantFaults();
  const Outcome outcome = verify({"--legacy-python", "python", "--", "python", "test_tally.py"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  for (const char *line :
       {"next_ticket: different", "Scale: different", "tally.draw: equivalent", " against 2."})
    EXPECT_THAT(outcome.out, HasSubstr(line));
  EXPECT_EQ(verify({"--legacy-python", "true/not", "--", "true"}).status, 2);
}

TEST_F(Sides, ARecordingReplaysAndItsDamageCostsOnlyWhatItHit) {
  const std::string whole = readTree(THCM_SOURCE_DIR "/fixtures/released").at("format-1.recording");
  std::string damaged = whole.substr(0, whole.size() - 5);
  damaged[damaged.rfind("\"draw\"")] = '?';
  trees.write({{"whole", whole}, {"damaged", damaged}});
  const Outcome outcome = verify({"--recording", "whole"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr(" against 1.4.0 "));

  const Outcome partial = verify({"--recording", "damaged"});
  EXPECT_EQ(partial.status, 3) << partial;
  for (const char *line : {"draw: equivalent: 2 of 2", "next_ticket: equivalent: 3 of 3",
                           "is damaged in 2 ", "was cut short"})
    EXPECT_THAT(partial.out, HasSubstr(line));
  EXPECT_THAT(verify({"--recording", "old/setup.py"}).err, HasSubstr("is no recording"));
}

TEST_F(Sides, AHarnessRecordsWhatAnotherRunReplays) {
  ASSERT_EQ(verify({"--emit", "harness", "--", "python", "-c",
                    "import torch, tally; tally.next_ticket(); tally.next_ticket()"})
                .status,
            0);
  const Outcome recorded = run({"sh", "harness/record.sh", "calls"}, trees.path());
  ASSERT_EQ(recorded.status, 0) << recorded;
  plantFaults();
  EXPECT_THAT(verify({"--recording", "calls"}).out, HasSubstr("the result: legacy 2, ported 3"));
}

TEST_F(Sides, APortComparedWithItselfIsAnErrorThatNamesTheRevision) {
  const std::string tree = trees.path("old");
  const Words author = {"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@t", "GIT_COMMITTER_NAME=t",
                        "GIT_COMMITTER_EMAIL=t@t"};
  Words commit = author;
  commit.insert(
      commit.end(),
      {"sh", "-c", "git init -q && git add . && git commit -qm old && git rev-parse --short HEAD"});
  const std::string base = run(commit, tree).out;
  ASSERT_EQ(runTool({"apply", ".", "--commit"}, tree, author).status, 0);
  for (const Words &words : {Words{"verify", ".", "--base", "HEAD"}, Words{"verify", "."}}) {
    const Outcome outcome = runTool(words, tree);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("probably --base " + base));
  }
}

} // namespace
} // namespace thcm::test
