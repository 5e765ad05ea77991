// The contract of the commands: exit statuses, reports, and bad input.
#include "tests/support/Cli.h"
#include "tests/support/Scratch.h"

#include "llvm/Support/JSON.h"

#include <filesystem>
#include <gmock/gmock.h>
#include <unistd.h>

namespace thcm::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string Layer = "#include <THC/THCApply.cuh>\n"
                          "struct One { __device__ void operator()(float *a) { *a = 1; } };\n"
                          "void fill(THCState *state, THCudaTensor *t) {\n"
                          "\tTHC_pointwiseApply1(state, t, One());\n}\n";

Words pointwise(Words args) {
  args.insert(args.end(), {"--rules", "pointwise"});
  return args;
}

void expectError(const Outcome &outcome, const std::string &cause) {
  EXPECT_EQ(outcome.status, 2) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr(cause));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome;
  EXPECT_EQ(outcome.out, "");
}

/// Root may read and write anything, so it gives that power up for the run.
Outcome runUnprivileged(const Words &args, const std::string &folder) {
  return runTool(args, folder,
                 geteuid() == 0 ? Words{"setpriv", "--bounding-set=-dac_override,-dac_read_search"}
                                : Words{});
}

TEST(Scan, PrintsDiagnosticsAndWritesNothing) {
  Scratch tree({{"src/fill.cu", Layer}});
  Outcome scan = runTool(pointwise({"scan", "--verbose", "."}), tree.path());
  EXPECT_EQ(scan.status, 1);
  EXPECT_THAT(
      scan.out,
      StartsWith("src/fill.cu:4:2: exact: now tensoriter::apply on (out) [pointwise/apply]\n"
                 "    4 | \tTHC_pointwiseApply1(state, t, One());\n"
                 "      | \t^~~~~~~~~~~~~~~~~~~\n"
                 "1 finding: 1 exact, 0 review, 0 manual, 0 hazard.\n"));
  EXPECT_EQ(tree.read(), (Files{{"src/fill.cu", Layer}}));
}

TEST(Scan, QuickNeedsNoCudaAndWritesJsonToAFile) {
  Scratch tree({{"caf\xE9.cu", Layer}}), reports;
  Outcome scan =
      runTool(pointwise({"scan", "--quick", "--format=json", "--report", reports.path("r"), "."}),
              tree.path(), {"CUDA_HOME=/nowhere"});
  EXPECT_EQ(scan.status, 1) << scan;
  llvm::json::Value report = llvm::cantFail(llvm::json::parse(reports.read().at("r")));
  EXPECT_EQ(report.getAsObject()->getInteger("schema"), 1);
  llvm::json::Value expected =
      llvm::json::Object{{"rule", "pointwise/apply"},
                         {"file", "caf\xEF\xBF\xBD.cu"},
                         {"line", 4},
                         {"column", 2},
                         {"status", "review"},
                         {"message", "becomes tensoriter::apply; a full scan says how"}};
  EXPECT_EQ(*report.getAsObject()->getArray("findings"), llvm::json::Array{expected});
}

TEST(Scan, NamesAFileThatItCannotReadAsText) {
  Scratch tree({{"wide.cu", std::string("\xFF\xFET\0H\0C\0", 8)}});
  Outcome scan = runTool({"scan", "."}, tree.path());
  EXPECT_EQ(scan.status, 1);
  EXPECT_THAT(scan.out, HasSubstr("wide.cu:1:1: manual: this file is UTF-16"));
}

TEST(Apply, LeavesPlainCudaAlone) {
  const Files plain = {{"a.cu", "__global__ void k(int *THREADS) { __shfl(*THREADS, 0); }"},
                       {"Makefile", "a.o:\n\tnvcc -std=c++11 -arch=sm_35 -c a.cu\n"}};
  Scratch tree(plain);
  for (const char *command : {"scan", "apply"}) {
    Outcome outcome = runTool({command, "."}, tree.path());
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, "Nothing to port.\n");
  }
  EXPECT_EQ(tree.read(), plain);
}

TEST(Apply, PortsTheFilesBesideABrokenOneAndKeepsModesAndLinks) {
  Scratch tree({{"good.cu", Layer}, {"bad.cu", Layer + "int x = ;\n"}});
  fs::permissions(tree.path("good.cu"), fs::perms::owner_all);
  fs::create_symlink("good.cu", tree.path("link.cu"));
  Outcome apply = runTool(pointwise({"apply", "."}), tree.path());
  EXPECT_EQ(apply.status, 1);
  EXPECT_THAT(apply.out,
              HasSubstr("bad.cu:6:9: manual: this file does not compile: expected expression"));
  EXPECT_THAT(tree.read()["good.cu"], HasSubstr("tensoriter::apply"));
  EXPECT_THAT(tree.read()["bad.cu"], StartsWith(Layer));
  EXPECT_EQ(fs::status(tree.path("good.cu")).permissions(), fs::perms::owner_all);
  EXPECT_TRUE(fs::is_symlink(tree.path("link.cu")));
}

TEST(Apply, OutMakesAFullCopy) {
  const Files files = {{"tree/fill.cu", Layer}, {"tree/notes.txt", "kept"}};
  Scratch scratch(files);
  expectError(runTool(pointwise({"apply", "tree", "--out", "tree/copy"}), scratch.path()),
              "inside the tree");
  expectError(runTool(pointwise({"apply", "tree", "--out", "."}), scratch.path()),
              "already exists");
  EXPECT_EQ(scratch.read(), files);
  EXPECT_EQ(runTool(pointwise({"apply", "tree", "--out", "new/copy/"}), scratch.path()).status, 0);
  EXPECT_EQ(scratch.read("tree")["fill.cu"], Layer);
  EXPECT_EQ(scratch.read("new/copy")["notes.txt"], "kept");
  EXPECT_THAT(scratch.read("new/copy")["fill.cu"], Not(HasSubstr("THC_pointwiseApply1")));
}

TEST(Apply, WritesAllOfItsFilesOrNone) {
  const Files files = {{"a/fill.cu", Layer}, {"z/fill.cu", Layer}};
  for (const char *locked : {"z", "z/fill.cu"}) {
    Scratch tree(files);
    fs::permissions(tree.path(locked), fs::perms::owner_read | fs::perms::owner_exec);
    expectError(runUnprivileged(pointwise({"apply", "."}), tree.path()), "Permission denied");
    EXPECT_EQ(tree.read(), files);
    EXPECT_FALSE(fs::exists(tree.path("tensoriter")));
    fs::permissions(tree.path(locked), fs::perms::owner_all);
  }
}

TEST(BadInput, GetsOneLineAndChangesNothing) {
  const Files files = {{"fill.cu", Layer},
                       {"op.cpp", "#include <ATen/ATen.h>\nvoid f() { AT_CHECK(1); }\n"}};
  Scratch tree(files);
  auto tool = [&](const Words &args, const Words &environment = {}) {
    return runTool(args, tree.path(), environment);
  };
  expectError(tool({}), "name a command");
  expectError(tool({"apply"}), "name the tree's folder");
  expectError(tool({"apply", "missing"}), "cannot open 'missing'");
  expectError(tool({"apply", "fill.cu"}), "is not a folder");
  expectError(tool({"apply", ".", "--nonsense"}), "--nonsense");
  expectError(tool({"apply", ".", "--rules", "pointwse"}), "did you mean 'pointwise'?");
  expectError(tool({"apply", ".", "--report", "missing/r"}), "cannot write the report");
  expectError(tool({"apply", ".", "-p", "missing"}), "compile_commands.json");
  expectError(tool({"apply", ".", "--report", "r"}, {"CUDA_HOME=/nowhere"}), "no CUDA headers");
  expectError(tool({"apply", ".", "--torch", "."}), "no PyTorch headers");
  expectError(tool({"apply", "."}, {"PATH=/nowhere"}), "pip install torch");
  expectError(tool({"explain", "pointwise/aply"}), "did you mean 'pointwise/apply'?");
  fs::permissions(tree.path("fill.cu"), fs::perms::none);
  expectError(runUnprivileged({"apply", "."}, tree.path()), "cannot read");
  fs::permissions(tree.path("fill.cu"), fs::perms::owner_all);
  EXPECT_EQ(tree.read(), files);
}

TEST(Flags, ComeFromTheCommandLineOrACompileDatabase) {
  Scratch outside({{"config.h", "static_assert(LEVEL == 2, \"\");\n"}});
  Scratch tree({{"fill.cu", "#include <config.h>\n" + Layer}});
  EXPECT_EQ(runTool(pointwise({"diff", "."}), tree.path()).status, 1);
  EXPECT_EQ(runTool(pointwise({"diff", ".", "-I", outside.path(), "-DLEVEL=2", "-j1"}), tree.path())
                .status,
            0);
  tree.write(
      {{"build/compile_commands.json",
        R"([{"directory": ")" + tree.path() + R"(", "file": "fill.cu", "command": )" +
            R"("nvcc -Xcompiler -fPIC -I )" + outside.path() + R"( -DLEVEL=2 -c fill.cu"}])"}});
  EXPECT_EQ(runTool(pointwise({"diff", "."}), tree.path()).status, 0);
}

TEST(Flags, CanGiveBackHalfsOperators) {
  Scratch tree({{"sum.cu", "#include <ATen/ATen.h>\n#include <cuda_fp16.h>\n"
                           "__device__ void add(half &a, half b) { a += b; }\n"
                           "void check() { AT_CHECK(true); }\n"}});
  const std::string setup = "from torch.utils.cpp_extension import CUDAExtension\n"
                            "CUDAExtension('sum', ['sum.cu']";
  tree.write({{"setup.py", setup + ")\n"}});
  EXPECT_THAT(runTool({"diff", "."}, tree.path()).err, HasSubstr("[parse/error]"));
  tree.write(
      {{"setup.py", setup + ", extra_compile_args={'nvcc': ['-U__CUDA_NO_HALF_OPERATORS__']})\n"}});
  Outcome diff = runTool({"diff", "."}, tree.path());
  EXPECT_EQ(diff.status, 0) << diff;
}

TEST(Help, GivesExamplesAndTheVersion) {
  EXPECT_THAT(runTool({"--help"}).out, HasSubstr("  thc-migrate apply . --commit "));
  EXPECT_THAT(runTool({"apply", "--help"}).out, HasSubstr("--allow-dirty"));
  EXPECT_THAT(runTool({"--version"}).out, testing::MatchesRegex("thc-migrate [0-9.]+\n"));
}

TEST(Explain, AnswersForRulesFamiliesAndSymbols) {
  EXPECT_THAT(runTool({"explain"}).out, HasSubstr("pointwise/neg "));
  EXPECT_THAT(runTool({"explain", "memory"}).out, StartsWith("memory/malloc "));
  EXPECT_THAT(runTool({"explain", "pointwise/apply"}).out,
              HasSubstr("\nBefore\n  THC_pointwiseApply2("));
  EXPECT_THAT(runTool({"explain", "THCTensor_(copy)"}).out, StartsWith("pointwise/copy\n"));
  EXPECT_THAT(runTool({"explain", "THC/THC.h"}).out, StartsWith("include/header\n"));
  EXPECT_THAT(runTool({"explain", "THCublasCheck"}).out, HasSubstr("TORCH_CUDABLAS_CHECK"));
  EXPECT_THAT(runTool({"explain", "THCRandom_seed"}).out,
              StartsWith("No rule ports THCRandom_seed"));
}

} // namespace
} // namespace thcm::test
