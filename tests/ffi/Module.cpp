#include "tests/support/Cli.h"
#include "tests/support/Scratch.h"

#include <filesystem>
#include <gtest/gtest.h>

namespace thcm::test {
namespace {

/// Ports fixtures/ffi, builds it with its own script and calls it.
void expectWorks(const std::string &device, Words environment) {
  Scratch tree(readTree(THCM_SOURCE_DIR "/fixtures/ffi"));
  Outcome applied = runTool({"apply", "."}, tree.path());
  ASSERT_EQ(applied.status, 0) << applied;
  // What an older Python left behind, and the port cannot see.
  tree.write({{"_ext/affine/__init__.pyc", "stale"}});

  environment.insert(environment.end(),
                     {std::string("PATH=/usr/lib/ccache:") + std::getenv("PATH"),
                      "CCACHE_BASEDIR=" + tree.path(), "CCACHE_NOHASHDIR=1", "sh", "make.sh"});
  Outcome built = run(environment, tree.path());
  ASSERT_EQ(built.status, 0) << built;
  Outcome called = run(
      {"PYTHONPATH=.", "python", THCM_SOURCE_DIR "/tests/ffi/call_module.py", device}, tree.path());
  EXPECT_EQ(called.status, 0) << called;
}

TEST(FfiModule, LeavesNoEmptyPackageInItsPlace) {
  Scratch tree(readTree(THCM_SOURCE_DIR "/fixtures/rules/ffi_build/legacy"));
  ASSERT_TRUE(std::filesystem::exists(tree.path("dice/_ext/core")));
  Outcome applied = runTool({"apply", "."}, tree.path());
  EXPECT_FALSE(std::filesystem::exists(tree.path("dice/_ext"))) << applied;
}

// With no GPU, its CUDA half is compiled and linked, and only its CPU half is called.
TEST(FfiModule, IsBuiltByItsOwnScriptAndCalledAsBefore) {
  expectWorks("cpu", {"TORCH_CUDA_ARCH_LIST=9.0"});
}

TEST(FfiModule, RunsOnTheGpuAndLeavesNoMemory) {
  if (run({"sh", "-c", "nvidia-smi -L"}).status != 0)
    GTEST_SKIP() << "no GPU";
  expectWorks("cuda", {});
}

} // namespace
} // namespace thcm::test
