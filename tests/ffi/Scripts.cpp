#include "matchers/ffi/Exports.h"
#include "tests/support/InMemory.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const std::string Import = "from torch.utils.ffi import create_extension\n";

std::string creation(const std::string &arguments) {
  return Import + "ffi = create_extension('_ext.m', ['src/m.h'], ['src/m.cpp'], " + arguments +
         ")\n";
}

Ported ported(Files files) {
  files.insert({{"build.py", creation("with_cuda=True, extra_objects=['src/k.o']")},
                {"src/m.h", "int f(int);\n"},
                {"src/m.cpp", ""},
                {"src/k.cu", ""}});
  return portOf(files, {"ffi"});
}

std::string shell(const std::string &text, const std::string &name = "make.sh") {
  return ported({{name, text}}).text(name);
}

const std::string Gone = "# The Python build script now compiles the kernels.";

TEST(Retiring, LeavesTheScriptsOfCiAlone) {
  for (const char *text : {"cmake .\nmake\n", "nvcc -c -o src/k.o src/k.cu\n"}) {
    const Ported port = ported({{"CMakeLists.txt", "add_library(k SHARED src/k.cu)\n"},
                                {"src/k.cu", "#include <THC/THC.h>\n"},
                                {"make.sh", text},
                                {".github/make.sh", text}});
    EXPECT_EQ(port.text("make.sh"), Gone + "\n");
    EXPECT_EQ(port.text(".github/make.sh"), text);
  }
}

TEST(Exports, AreWhatCffiGave) {
  SourceFile header("m.h",
                    "#define A -1\n#define B(x) 2\n#define GUARD\nstruct s;\nenum { C = 1, D };\n"
                    "typedef int (*callback)(int);\nstruct s *f(void);\nunsigned long g(int *);\n"
                    "int v;\nvoid say(const char *, ...);\nvoid each(void (*visit)(int));\n",
                    Language::Header);
  DeclarationIndex declarations;
  ffi::Exports exports = ffi::exportsOf(header, declarations);
  EXPECT_THAT(exports.functions, ElementsAre("f", "g"));
  EXPECT_THAT(exports.constants, ElementsAre("A", "C", "D"));
  EXPECT_THAT(exports.unbindable, ElementsAre("v", "say", "each"));
}

TEST(Prototypes, TakeTheTypesOfTheirDefinitions) {
  auto port = [](const std::string &declared, const std::string &defined) {
    return ported(
        {{"src/m.h", "int f(" + declared + ");"}, {"src/m.cpp", "int f(" + defined + ") {}"}});
  };
  EXPECT_EQ(port("float *x, int, size_t n", "const float *x, long k, int n").text("src/m.h"),
            "int f(const float *x, long, int n);");
  for (auto [declared, defined] : {std::pair("const int a, long int", "int b, int64_t c"),
                                   {"float const *const p", "const float *p"},
                                   {"float x, int y[]", "real x, int *y"},
                                   {"", "void"}})
    EXPECT_THAT(port(declared, defined).findings(), Not(HasSubstr("ffi/prototype")));
  EXPECT_THAT(port("int a", "int a, int b").findings(), HasSubstr("manual ffi/prototype"));
}

TEST(NvccCommands, GoAndLeaveTheScriptWellFormed) {
  EXPECT_EQ(shell("cd src && nvcc -c k.cu && cd ..\nls\n"), "ls\n");
  EXPECT_EQ(shell("cd src && nvcc -c k.cu\nls\n"), "cd src && true\nls\n");
  EXPECT_EQ(shell("if x; then\n  nvcc -c k.cu\nfi\n"), Gone + "\n");
  EXPECT_EQ(shell("$(which nvcc) -c \"$D/k.cu\" \\\n -g \\\n\nls\n"), "ls\n");
  EXPECT_EQ(shell("NVCC=/opt/bin/nvcc\nfor f in *.cu; do $NVCC -c $f; done\nls"), "ls");
  EXPECT_EQ(shell("nvcc -c -o k.o k.cu\nmv k.o src\necho k.o\n"), "echo k.o\n");
  EXPECT_EQ(shell("GPU := nvcc -c\n%.o: %.cu\n\t$(GPU) $< -o $@\n", "Makefile"), Gone + "\n");
}

TEST(NvccCommands, OfOtherProgramsStay) {
  for (const char *text : {"nvcc --version\n", "nvcc demo.cu -o demo\n", "echo nvcc k.cu\n"})
    EXPECT_EQ(shell(text), text);
}

TEST(NvccCommands, HandOnTheFlagsThatChangeResults) {
  Ported port =
      ported({{"Makefile", "FLAGS = --fmad false -arch=sm_30\nifdef DEBUG\nFLAGS += -DSLOW\n"
                           "endif\nall:\n\tnvcc $(FLAGS) -D N=2 -c src/k.cu\n"}});
  EXPECT_THAT(port.text("build.py"), HasSubstr(R"("nvcc": [
            "--fmad=false",
            *(["-DSLOW"] if os.environ.get("DEBUG") else []),
            "-DN=2",
        ])"));
}

TEST(Kernels, AreFoundFromTheirObjects) {
  auto script = [](const std::string &arguments, Files files) {
    files.insert({{"build.py", creation(arguments)}, {"src/dead.cu", ""}});
    return ported(files).text("build.py");
  };
  auto buildsKernel = AllOf(HasSubstr("src/k.cu"), Not(HasSubstr("dead")), Not(HasSubstr("gpu")));
  EXPECT_THAT(script("extra_objects=['obj/k.cu.o']", {}), buildsKernel);
  EXPECT_THAT(script("libraries=['gpu'], library_dirs=['lib']",
                     {{"make.sh", "nvcc -c src/k.cu -o a.o\nar rc lib/libgpu.a a.o\n"}}),
              buildsKernel);
  EXPECT_THAT(script("extra_link_args=['lib/libgpu.so']",
                     {{"CMakeLists.txt", "cuda_add_library(gpu SHARED src/k.cu)\n"},
                      {"src/k.cu", "#include <THC/THC.h>\n"}}),
              buildsKernel);
  EXPECT_THAT(script("with_cuda=True, extra_objects=sys.argv[1:]",
                     {{"src/m.cpp", "int f(int) { launch(); }"}, {"src/k.cu", "void launch() {}"}}),
              buildsKernel);
  EXPECT_THAT(script("extra_objects=['gpu.o']",
                     {{"src/m.cpp", "#include \"m.h\"\n"}, {"src/k.cu", "#include \"m.h\"\n"}}),
              buildsKernel);
}

TEST(Kernels, OfALibraryWithItsOwnBuildStayThere) {
  Ported port = ported(
      {{"build.py", creation("with_cuda=True, libraries=['gpu'], library_dirs=['lib', '../far']")},
       {"CMakeLists.txt", "cuda_add_library(gpu SHARED src/k.cu)\n"},
       {"src/m.cpp", "int f(int) { launch(); }"},
       {"src/k.cu", "void launch() {}"}});
  EXPECT_THAT(
      port.text("build.py"),
      AllOf(Not(HasSubstr("k.cu")), HasSubstr(R"(libraries=["gpu"])"),
            HasSubstr(R"(runtime_library_dirs=[str(BASE / "lib"), str(BASE / "../far")])")));
}

TEST(GeneratedPackage, WithTheProjectsOwnCodeInItStays) {
  const std::string text = "from torch.utils.ffi import _wrap_function\n"
                           "from ._m import lib as _lib, ffi as _ffi\nclass Loss: pass\n";
  Ported port = ported({{"_ext/m/__init__.py", text}});
  EXPECT_EQ(port.text("_ext/m/__init__.py"), text);
  EXPECT_THAT(port.findings(), HasSubstr("_ext/m/__init__.py:1: manual"));
}

TEST(Kernels, WithSpacedLaunchBracketsParse) {
  const std::string kernel = "#include <THC/THC.h>\ntemplate <int> __global__ void k() {}\n"
                             "void f() { k<1> << <1, 1 >> >(); k<2> < < <1, 1> > >(); "
                             "THCudaCheck(cudaGetLastError()); }\n";
  EXPECT_THAT(portOf({{"k.cu", kernel}}).findings(),
              AllOf(HasSubstr("exact"), Not(HasSubstr("manual"))));
}

TEST(BuildScript, LinksTheLibrariesThatPyTorchUsedToLoad) {
  EXPECT_THAT(ported({{"src/k.cu", "void k() { cublasSgemm(); curand_init(); }"}}).text("build.py"),
              HasSubstr(R"(libraries=["cublas"],)"));
}

TEST(BuildScript, SaysWhatItCannotCarryOver) {
  auto findings = [](const std::string &text) { return ported({{"build.py", text}}).findings(); };
  EXPECT_THAT(
      findings(creation("undef_macros=['A'], extra_objects=['vendor.a']")),
      AllOf(HasSubstr("check undef_macros"), HasSubstr("no source was found for vendor.a")));
  EXPECT_THAT(findings(Import + "create_extension('m', ['src/m.h'], find())"),
              AllOf(HasSubstr("manual ffi/build-script"), HasSubstr("'sources'"),
                    Not(HasSubstr("ffi/bindings"))));
  EXPECT_THAT(findings(Import + "create_extension('m', ['src/m.h'], ['gone.c'])"),
              HasSubstr("gone.c is not in the tree"));
  EXPECT_THAT(findings(creation("") + "ffi.build()\nsetup(name='m')\n"),
              HasSubstr("manual ffi/setup-script"));
}

TEST(BuildScript, ThatCallsSetupKeepsThatCall) {
  Ported port =
      ported({{"build.py", "from setuptools import setup\n" + creation("") +
                               "setup(name='m', ext_modules=[ffi.distutils_extension()])\n"}});
  EXPECT_THAT(port.text("build.py"),
              testing::EndsWith("ffi = m_extension()\nsetup(name='m', cmdclass={\"build_ext\": "
                                "BuildExtension}, ext_modules=[ffi])\n"));
}

TEST(NewFiles, ThatGitIgnoresAreReported) {
  auto report = [](const std::string &patterns) {
    Scratch repository({{".gitignore", patterns}});
    repository.write(readTree(THCM_SOURCE_DIR "/fixtures/rules/ffi_build/legacy"), "tree");
    EXPECT_EQ(run({"git", "init"}, repository.path()).status, 0);
    return runTool({"scan", "tree", "--rules", "ffi"}, repository.path()).out;
  };
  EXPECT_THAT(report("*_bindings.cpp\naten_compat/\n*_kernel.cu\n"),
              AllOf(HasSubstr("git ignores dice/src/aten_compat/bindings.h, "
                              "dice/src/core_bindings.cpp, which the port adds"),
                    HasSubstr("git ignores dice/src/roll_kernel.cu,")));
  for (const char *patterns : {"*.o\n", "tree/\n"})
    EXPECT_THAT(report(patterns), AllOf(HasSubstr("ffi/bindings"), Not(HasSubstr("git ignores"))));
}

} // namespace
} // namespace thcm::test
