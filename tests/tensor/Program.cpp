// Runs ported programs on PyTorch's own libraries.
#include "tests/support/InMemory.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::HasSubstr;

/// Ports a tree whose main file is `name`.c, builds it, and runs it.
Outcome portAndRun(const Files &files, const std::string &name) {
  Scratch tree(files);
  Outcome applied = runTool({"apply", "."}, tree.path());
  EXPECT_EQ(applied.status, 0) << applied;
  Torch torch = llvm::cantFail(findTorch(""));
  Words compile = {"ccache", "g++", "-std=c++20", "-c", name + ".cpp", "-o", "main.o"};
  for (const std::string &folder : torch.includeDirs)
    compile.push_back("-isystem" + folder);
  std::string libraries = torch.root + "/lib";
  for (const Words &step :
       {compile, Words{"g++", "main.o", "-o", "main", "-L" + libraries, "-Wl,-rpath," + libraries,
                       "-Wl,--allow-shlib-undefined", "-ltorch_cpu", "-lc10"}})
    if (Outcome built = run(step, tree.path()); built.status != 0)
      return built;
  return run({tree.path("main")}, tree.path());
}

TEST(PortedProgram, PrintsWhatTorch7sThPrinted) {
  Files files = readTree(THCM_SOURCE_DIR "/fixtures/tensor");
  Outcome outcome = portAndRun(files, "operations");
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.out, files.at("expected.txt"));
  EXPECT_EQ(outcome.err, "");
}

TEST(PortedProgram, RefusesATensorOfAnotherDtypeAndTakesNull) {
  Outcome outcome = portAndRun({{"entry.c", R"(#include <TH/TH.h>
void count(THFloatTensor *bias, THFloatTensor *input);
void count(THFloatTensor *bias, THFloatTensor *input) {
  fprintf(stderr, "%d %ld\n", !bias, THFloatTensor_size(input, 0));
}
int main(void) {
  count(NULL, THFloatTensor_newWithSize1d(3));
  count(NULL, THIntTensor_newWithSize1d(4));
}
)"}},
                               "entry");
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::StartsWith("1 3\n"));
  EXPECT_THAT(outcome.err,
              HasSubstr("input must be a cpu tensor of Float, but is a cpu tensor of Int"));
}

} // namespace
} // namespace thcm::test
