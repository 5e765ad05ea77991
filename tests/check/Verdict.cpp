// Status 0 from `apply` means that what the builds compile does compile.
#include "tests/support/InMemory.h"

#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

const std::string Aten = "#include <ATen/ATen.h>\n";

Files extension(const std::string &code, const std::string &arguments = "") {
  return {{"setup.py", "import numpy\nfrom torch.utils.cpp_extension import CppExtension\n"
                       "CppExtension('ops', ['ops.cpp']" +
                           arguments + ")\n"},
          {"ops.cpp", code}};
}

TEST(Verdict, ReportsAnErrorInAFileWithNoLegacyName) {
  EXPECT_EQ(
      portOf(extension(Aten + "auto f(at::Tensor a) { return torch::gesv(a, a); }\n")).findings(),
      "ops.cpp:2: manual parse/error: this file does not compile: no member named 'gesv' in "
      "namespace 'torch'; write at::linalg_solve(A, B), which takes the matrix first and gives "
      "no LU factors\n");
}

TEST(Verdict, ReadsASourceOfAModuleThatIncludesNothing) {
  Files files = extension(Aten);
  files["setup.py"] += "CppExtension('plain', ['plain.cpp'])\n";
  files["plain.cpp"] = "int f() { return g(); }\n";
  EXPECT_THAT(portOf(files).findings(), HasSubstr("plain.cpp:1: manual parse/error"));
}

const std::string OnlyForGcc = "int f(int n) { int a[n] = {1}; return a[0]; }\n";

TEST(Verdict, IsTheRealCompilers) {
  EXPECT_THAT(portOf(extension(Aten + OnlyForGcc)).findings(), IsEmpty());
}

TEST(Verdict, IsNvccsForCuda) {
  Files files = extension(Aten);
  files["setup.py"] += "CppExtension('device', ['k.cu'])\n";
  files["k.cu"] = OnlyForGcc;
  EXPECT_THAT(portOf(files).findings(), IsEmpty());
}

TEST(Verdict, LeavesOutAnAssertOnlyWhereTheBuildDoes) {
  const std::string code = "#include <cassert>\nvoid f() { assert(absent); }\n";
  Files files = extension(Aten + code);
  EXPECT_THAT(portOf(files).findings(), IsEmpty());
  EXPECT_THAT(portOf(extension(Aten + code, ", undef_macros=['NDEBUG']")).findings(),
              HasSubstr("ops.cpp:3: manual parse/error"));

  files["setup.py"] += "CppExtension('device', ['k.cu'])\n";
  files["jit.py"] = "from torch.utils.cpp_extension import load\nload('jit', ['jit.cpp'])\n";
  files["k.cu"] = files["jit.cpp"] = code;
  const std::string findings = portOf(files).findings();
  EXPECT_THAT(findings, HasSubstr("k.cu:2: manual parse/error"));
  EXPECT_THAT(findings, HasSubstr("jit.cpp:2: manual parse/error"));
}

TEST(Verdict, AsksTheRealCompilerInTheStandardOfTheBuild) {
  auto findings = [](const std::string &flag) {
    Files files = extension(Aten);
    files["setup.py"] +=
        "CppExtension('plain', ['plain.cpp'], extra_compile_args=['" + flag + "'])\n";
    files["plain.cpp"] = OnlyForGcc + "static_assert(__cplusplus < 202002);\n";
    return portOf(files).findings();
  };
  EXPECT_THAT(findings("-O2"), IsEmpty());
  EXPECT_THAT(findings("-std=c++20"), HasSubstr("plain.cpp:2: manual parse/error"));
}

TEST(Toolchain, TakesNoStandardFromADocstring) {
  for (const auto &[example, own] : {std::pair("c++20", "c++17"), {"c++17", "c++20"}}) {
    const std::string script = llvm::formatv(
        "\"\"\"extra_compile_args=['-std={0}']\"\"\"\ncflags = ['-fPIC', '-std={1}']\n", example,
        own);
    const Scratch torch({{"include/ATen/ATen.h", ""}, {"utils/cpp_extension.py", script}});
    EXPECT_EQ(llvm::cantFail(findTorch(torch.path())).standard, own);
  }
}

TEST(Toolchain, FindsNumPyWhereverPythonWouldAndRunsNoneOfIt) {
  const Scratch site(
      {{"numpy/__init__.py", "raise SystemExit\n"}, {"numpy/_core/include/numpy/only_here.h", ""}});
  const Scratch tree(extension(Aten + "#include <numpy/only_here.h>\n"));
  EXPECT_EQ(runTool({"apply", "."}, tree.path()).status, 1);
  const Outcome found = runTool({"apply", "."}, tree.path(), {"PYTHONPATH=" + site.path()});
  EXPECT_EQ(found.status, 0) << found;
}

TEST(Verdict, FailsIfTheOnlyExtensionHasNoSources) {
  for (const char *call :
       {"CppExtension('gone', ['gone.cpp'])\n", "Extension('gone', ['gone.pyx'])\n"}) {
    const std::string script = std::string("from setuptools import Extension\nfrom "
                                           "torch.utils.cpp_extension import CppExtension\n") +
                               call;
    EXPECT_EQ(portOf({{"setup.py", script}}).port.count(Status::Manual), 1) << call;
    EXPECT_EQ(portOf({{"setup.py", script}, {"other.cpp", ""}}).port.count(Status::Manual), 1)
        << call;
    Files files = extension("");
    files["old/setup.py"] = script;
    EXPECT_THAT(portOf(files).findings(), testing::StartsWith("old/setup.py:3: hazard")) << call;
  }
}

TEST(Verdict, PassesOverWhatOnlyClangRejectsToTheRealError) {
  EXPECT_THAT(
      portOf(extension(Aten + OnlyForGcc + "int g() { return h(); }\n")).findings(),
      testing::StartsWith("ops.cpp:3: manual parse/error: this file does not compile: use of "
                          "undeclared identifier 'h'"));
}

TEST(Verdict, DoesNotFailOnAFileThatNothingBuilds) {
  Files files = extension(Aten);
  files["old.cpp"] = Aten + "#include <TH/TH.h>\nvoid f() { THSetErrorHandler(0, 0); }\n";
  const Ported ported = portOf(files);
  EXPECT_EQ(ported.port.count(Status::Manual), 0);
  EXPECT_THAT(ported.findings(), HasSubstr("no build here compiles this file"));

  files["setup.py"] += "CppExtension('more', numpy.sources())\n";
  EXPECT_GT(portOf(files).port.count(Status::Manual), 0);
}

TEST(Verdict, NamesAFileWhoseHeaderMayBeInAFolderThatIsNotKnown) {
  const std::string code = Aten + "#include <elsewhere/arrays.h>\n";
  EXPECT_EQ(portOf(extension(code)).port.count(Status::Manual), 1);

  const Scratch tree(extension(code, ", include_dirs=[numpy.get_include()]"));
  const Outcome applied = runTool({"apply", "."}, tree.path());
  EXPECT_EQ(applied.status, 0) << applied;
  EXPECT_THAT(applied.out,
              HasSubstr("Not checked: ops.cpp ('elsewhere/arrays.h' file not found)."));
}

TEST(MissingInclude, IsNotAddedForANameThatTheUnitHas) {
  const std::string code =
      "std::vector<at::Tensor> f(float x) { TORCH_CHECK(abs(x) < M_PI); return {}; }\n";
  EXPECT_THAT(portOf(extension(Aten + code)).findings(), IsEmpty());
}

TEST(MissingInclude, IsAddedForWhatOnlyThePreambleHas) {
  const Ported ported =
      portOf(extension(Aten + "PYBIND11_MODULE(ops, m) {}\nstd::ofstream log_file;\n"));
  EXPECT_THAT(ported.text("ops.cpp"), HasSubstr("#include <torch/extension.h>\n"))
      << ported.findings();
}

TEST(RemovedName, StaysUnderATestOfTheVersion) {
  const std::string code = Aten +
                           "#include <cuda_runtime.h>\nvoid f() {\n#if CUDART_VERSION < 4000\n"
                           "cudaThreadSynchronize();\n#endif\n}\n";
  EXPECT_THAT(portOf({{"ops.cpp", code}}).findings(), IsEmpty());
}

TEST(RemovedName, IsNotTakenForAFieldOfTheTreesOwn) {
  const std::string code =
      Aten + "struct Card { int clockRate; };\nint f(Card c) { return c.clockRate; }\n";
  EXPECT_THAT(portOf({{"ops.cpp", code}}).findings(), IsEmpty());
}

} // namespace
} // namespace thcm::test
