// A user's rule file, as docs/own-rules.md shows it.
#include "tests/support/Cli.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Files labTree() { return readTree(THCM_SOURCE_DIR "/fixtures/own_rules"); }

TEST(OwnRules, PortAWrapperInBothLanguagesAndLeaveItsNamesakes) {
  const Scratch tree(labTree());
  const Outcome outcome = runTool({"apply", "."}, tree.path());
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("review: now std::exp; rounding may differ [lab/wrappers]"));
  const Files ported = tree.read();
  EXPECT_THAT(ported.at("decay.cpp"),
              AllOf(HasSubstr("TORCH_CHECK(steps.size(0) > 0, "), HasSubstr("#include <cmath>"),
                    HasSubstr("table.lab_rows()"), HasSubstr("+ twice(1)"),
                    HasSubstr("3 * (width + width)")));
  EXPECT_THAT(ported.at("model.py"), AllOf(HasSubstr("from torch.nn import LayerNorm as Norm"),
                                           HasSubstr("Norm(4)((x + torch.ones(4)).cuda(0))")));
  EXPECT_EQ(ported.at("lab.h"), labTree().at("lab.h"));
  EXPECT_EQ(runTool({"scan", "."}, tree.path()).status, 0);
}

TEST(OwnRules, AreInTheManualAsTheyAreTested) {
  EXPECT_THAT(readTree(THCM_SOURCE_DIR "/docs").at("own-rules.md"),
              HasSubstr(labTree().at("lab-rules.yaml")));
}

TEST(OwnRules, GetTheCensusTheRecheckAndExplain) {
  const Scratch tree(labTree());
  tree.write({{"pool.cpp", "#include \"lab.h\"\nvoid *take() { return lab_pool_take(4); }\n"
                           "auto *rows = &lab_rows;\n"},
              {"wrong.cpp", "#include \"lab.h\"\nstruct Grid { operator at::Tensor() const; };\n"
                            "long rows_of(Grid grid) { return lab_rows(grid); }\n"}});
  const Outcome outcome = runTool({"apply", "."}, tree.path());
  EXPECT_EQ(outcome.status, 1);
  for (const char *line : {"pool.cpp:2:23: manual: write at::empty, which has a pool",
                           "pool.cpp:3:15: manual: no row of ", "wrong.cpp:3:34: manual: "})
    EXPECT_THAT(outcome.out, HasSubstr(line));
  EXPECT_THAT(tree.read().at("wrong.cpp"), HasSubstr("lab_rows(grid)"));
  EXPECT_THAT(runTool({"explain", "lab/wrappers"}, tree.path()).out,
              AllOf(HasSubstr("a.size(0)"), HasSubstr("x.cuda(index)")));
  EXPECT_THAT(runTool({"explain", "lab_rows"}, tree.path()).out, HasSubstr("lab/wrappers"));
}

TEST(OwnRules, ABadFileGetsItsLineAndNothingIsWritten) {
  for (auto [rules, message] :
       {std::pair("cxx:\n  - {rule: lab/a, old: f, atan: g}\n", ":2: unknown key 'atan'"),
        {"cxx:\n  - {rule: lab/a, old: f, params: any, aten: g($1)}\n", ":2: slot $1 is out of"},
        {"cxx:\n\n  - {rule: wrappers, old: f, aten: g}\n", ":3: the row needs a 'rule'"},
        {"cxx:\n  - {rule: tensor/mine, old: f, aten: g}\n", ":2: 'tensor' is a built-in family"},
        {"cxx:\n  - {rule: lab/a, old: THCudaMalloc, aten: g}\n", ":2: THCudaMalloc is already"},
        {"python:\n  - {rule: lab/a, old: a.b}\n", ":2: the row has neither"},
        {"python:\n  - {rule: lab/a, old: a.b, new: 1 +}\n", ":2: the row is not Python"},
        {"python:\n  - {rule: lab/a, old: a b, new: c}\n", ":2: 'a b' is no dotted name"},
        {"- {rule: lab/a, old: f, aten: g}\n", ":1: a rule file has the keys"}}) {
    Files files = labTree();
    files["lab-rules.yaml"] = rules;
    const Scratch tree(files);
    const Outcome outcome = runTool({"apply", "."}, tree.path());
    EXPECT_EQ(outcome.status, 2) << rules;
    EXPECT_THAT(outcome.err, HasSubstr(std::string("lab-rules.yaml") + message));
    EXPECT_TRUE(tree.read() == files);
  }
}

} // namespace
} // namespace thcm::test
