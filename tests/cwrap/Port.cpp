// The port of the fixture framework as a whole. To record what the tool does now, run this with
// THCM_UPDATE_FIXTURES=1 and review the diff.
#include "tests/cwrap/Framework.h"
#include "tests/support/Saved.h"
#include "tool/support/Files.h"

#include "llvm/ADT/StringExtras.h"

#include <filesystem>

namespace thcm::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Files afterPort(const Files &files, const Words &operators = {}) {
  Scratch tree(files);
  Outcome applied =
      runTool(withOperators({"apply", ".", "--rules", "cwrap"}, operators), tree.path());
  EXPECT_LE(applied.status, 1) << applied;
  return tree.read();
}

Files withoutRuntime(Files files) {
  std::erase_if(files,
                [](const auto &file) { return StringRef(file.first).contains("tensoriter/"); });
  return files;
}

TEST(Framework, PortsAsExpectedAndConverges) {
  const Files legacy = framework(), ported = afterPort(legacy);
  Files changed = withoutRuntime(ported);
  std::erase_if(changed, [&](const auto &file) {
    return legacy.contains(file.first) && legacy.at(file.first) == file.second;
  });
  const std::string findings = portOf(legacy, {"cwrap"}).findings();
  if (std::getenv("THCM_UPDATE_FIXTURES")) {
    std::filesystem::remove_all(FrameworkRoot + "/ported");
    for (const auto &[name, text] : changed)
      llvm::cantFail(writeFile(joinPath(FrameworkRoot + "/ported", name), text));
    llvm::cantFail(writeFile(FrameworkRoot + "/findings.txt", findings));
  }
  EXPECT_EQ(findings, readTree(FrameworkRoot).at("findings.txt"));
  EXPECT_EQ(changed, readTree(FrameworkRoot + "/ported"));
  EXPECT_TRUE(afterPort(ported) == ported);
  EXPECT_TRUE(afterPort(ported, Portable) == ported);
}

TEST(Framework, OneAtATimeInEitherOrderGivesTheSameTree) {
  const Files together = afterPort(framework());
  for (const Words &order : {Portable, Words(Portable.rbegin(), Portable.rend())}) {
    Files files = framework();
    for (const std::string &name : order)
      files = afterPort(files, {name});
    EXPECT_EQ(withoutRuntime(files), withoutRuntime(together));
    EXPECT_EQ(files.size(), together.size());
  }
}

TEST(Framework, PortsAlikeHoweverItIsSaved) {
  const Files legacy = framework(), ported = withoutRuntime(afterPort(legacy));
  for (Saver save : {savedOnWindows, withForeignComments}) {
    Files expected = ported;
    for (auto &[name, text] : expected)
      if (legacy.contains(name))
        text = save(name, text);
    EXPECT_EQ(withoutFinalNewlines(withoutRuntime(afterPort(saved(save, legacy)))),
              withoutFinalNewlines(expected));
  }
}

TEST(Framework, ThePatchGivesTheSameTree) {
  const Files legacy = saved(savedOnWindows, framework()), applied = afterPort(legacy);
  Scratch tree(legacy);
  Scratch patch({{"port.diff", runTool({"diff", ".", "--rules", "cwrap"}, tree.path()).out}});
  Outcome git = run({"git", "apply", patch.path("port.diff")}, tree.path());
  ASSERT_EQ(git.status, 0) << git;
  EXPECT_TRUE(tree.read() == applied);
}

// With no flags the pointwise rules run too, and port the calls that stay in THC.
TEST(Framework, BuildsAfterBothFamiliesAndCallsNoWrapper) {
  Scratch tree(framework()), build;
  Outcome applied = runTool({"apply", ".", "-I", Core, "--verbose"}, tree.path());
  ASSERT_EQ(applied.status, 1) << applied;
  EXPECT_THAT(applied.out, HasSubstr("now tensoriter::apply on (maybe_out, in)"));
  const Files ported = tree.read();
  runTool({"apply", ".", "-I", Core}, tree.path());
  EXPECT_TRUE(tree.read() == ported);

  Outcome configured =
      run({"cmake", "-GNinja", "-S", tree.path(), "-B", build.path(), "-DCORE=" + Core,
           "-DCMAKE_CUDA_ARCHITECTURES=90-virtual", "-DCMAKE_CUDA_FLAGS=-w"});
  ASSERT_EQ(configured.status, 0) << configured;
  Outcome built = run({"cmake", "--build", build.path(), "-j2"});
  ASSERT_EQ(built.status, 0) << built;
  const std::string symbols = run({"nm", "-C", build.path("libframework.a")}).out;
  EXPECT_THAT(symbols, AllOf(Not(HasSubstr("legacy::cuda")), Not(HasSubstr("Tensor_equal"))));
  for (const auto &[name, text] : ported)
    for (StringRef line : llvm::split(name.ends_with(".yaml") ? text : StringRef(), '\n'))
      if (line = line.trim(); line.consume_front("CUDA: ") && !line.starts_with("legacy::"))
        EXPECT_THAT(symbols, HasSubstr(" T at::native::" + line.split(' ').first.str() + "("));
}

TEST(Framework, AUnitThatOnlyReachesThcsOwnDeclarationsIsNotParsed) {
  const Files fork = {{"THC/THCGeneral.h", "void THCudaTensor_copy(void *, void *, void *);\n"},
                      {"user.cu", "#include <THC/THCGeneral.h>\n"}};
  Scratch tree(fork);
  Outcome scan = runTool({"scan", "."}, tree.path(), {"CUDA_HOME=/nowhere"});
  EXPECT_EQ(scan.status, 0) << scan;
}

TEST(Framework, AnUnknownOperatorGetsTheNearestNamesAndChangesNothing) {
  Scratch tree(framework());
  Outcome outcome = runTool({"apply", ".", "--op", "neg", "--op", "eqaul"}, tree.path());
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("the nearest are 'equal'"));
  EXPECT_TRUE(tree.read() == framework());
}

TEST(Framework, LuasCwrapIsLeftAlone) {
  const Files lua = {{"TensorMath.lua", "local wrap = require 'cwrap'\nwrap('neg', [[\nx\n]])\n"}};
  Scratch tree(lua);
  EXPECT_EQ(runTool({"apply", "."}, tree.path()).status, 0);
  EXPECT_EQ(runTool({"apply", ".", "--op", "neg"}, tree.path()).status, 2);
  EXPECT_TRUE(tree.read() == lua);
}

} // namespace
} // namespace thcm::test
