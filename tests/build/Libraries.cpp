#include "tests/support/InMemory.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Ports a tree in which the port of each of two CUDA files needs cuBLAS.
Ported linked(const std::string &script, const std::string &text) {
  static const Rule NeedsCublas = {.name = "test/needs", .propose = [](RuleContext &context) {
                                     for (const char *path : {"src/a.cu", "src/b.cu"})
                                       context.report({.file = path, .libraries = {"cublas"}});
                                   }};
  PortOptions options;
  options.rules.insert(&NeedsCublas);
  options.rules.insert(findRule("build/link-library"));
  Files files = {{script, text}, {"src/a.cu", ""}, {"src/b.cu", ""}, {"src/c.cpp", ""}};
  return {llvm::cantFail(portTree(treeOf(files), options))};
}

std::string setup(const std::string &text) {
  const std::string imports = "import os, glob, torch; from torch.utils.cpp_extension import "
                              "CUDAExtension, CppExtension, load\n";
  return linked("setup.py", imports + text).text("setup.py").substr(imports.size());
}

TEST(Libraries, GoOnceToTheExtensionThatBuildsTheFile) {
  EXPECT_EQ(setup("CppExtension('c', ['src/c.cpp'])\nCUDAExtension('a', glob.glob('*/*.cu'))"),
            "CppExtension('c', ['src/c.cpp'])\n"
            "CUDAExtension('a', glob.glob('*/*.cu'), libraries=['cublas'])");
}

TEST(Libraries, JoinThoseThatAreThere) {
  EXPECT_EQ(setup("CUDAExtension('a', ['src/a.cu'], libraries=['m',])"),
            "CUDAExtension('a', ['src/a.cu'], libraries=['m', 'cublas',])");
  EXPECT_EQ(setup("CUDAExtension('a', ['src/a.cu'], libraries=libs)"),
            "CUDAExtension('a', ['src/a.cu'], libraries=list(libs or []) + ['cublas'])");
  const char *already = "libs = ['cublas']\nCUDAExtension('a', ['src/a.cu'], libraries=libs)";
  EXPECT_EQ(setup(already), already);
}

TEST(Libraries, KeepTheLayoutOfTheCall) {
  EXPECT_EQ(setup("CUDAExtension(\n  'a',\n  sources=(['src/a.cu']),  # (all)\n)"),
            "CUDAExtension(\n  'a',\n  sources=(['src/a.cu']),\n"
            "  libraries=['cublas'],  # (all)\n)");
}

TEST(Libraries, AreLinkedOnlyWhenTheBuildUsesCuda) {
  EXPECT_THAT(setup("kind, sources = CppExtension, ['src/c.cpp']\n"
                    "if torch.cuda.is_available():\n"
                    "  kind = CUDAExtension\n"
                    "  sources += ['src/a.cu']\n"
                    "kind('a', sources)"),
              HasSubstr("sources, libraries=['cublas'] if kind is CUDAExtension else [])"));
  EXPECT_THAT(setup("files = ['src/c.cpp']\n"
                    "if torch.cuda.is_available(): files.append('src/a.cu')\n"
                    "load('a', files)"),
              HasSubstr("extra_ldflags=['-lcublas'] if any(str(path).endswith(\".cu\") for path "
                        "in files) else [])"));
}

TEST(Libraries, FollowHelperFunctions) {
  EXPECT_THAT(setup("def make(name): return CUDAExtension(name, [f'src/{name}.cu'])\n"
                    "[make(name) for name in ('a', 'b')]"),
              HasSubstr(".cu'], libraries=['cublas'])\n"));
  EXPECT_THAT(setup("def make(*args, **kwargs): return CUDAExtension(*args, **kwargs)\n"
                    "make('a', ['src/a.cu'])"),
              HasSubstr("**kwargs)\nmake('a', ['src/a.cu'], libraries=['cublas'])"));
}

TEST(Libraries, GoToAnExtensionWhoseSourcesAreNotKnown) {
  EXPECT_EQ(setup("CUDAExtension('a', find())"),
            "CUDAExtension('a', find(), libraries=['cublas'])");
}

TEST(Libraries, InCMake) {
  auto cmake = [](const std::string &text) {
    return linked("CMakeLists.txt", text).text("CMakeLists.txt");
  };
  EXPECT_EQ(cmake("file(GLOB all src/*.cu)\nadd_library(ops ${all}) # ours\n"),
            "file(GLOB all src/*.cu)\nadd_library(ops ${all}) # ours\n"
            "target_link_libraries(ops ${CUDA_CUBLAS_LIBRARIES})\n");
  EXPECT_THAT(cmake("find_package(CUDAToolkit)\nadd_library(ops src/a.cu)\n"
                    "target_link_libraries(ops PRIVATE torch)\n"),
              HasSubstr("(ops PRIVATE torch CUDA::cublas)"));
}

TEST(Libraries, OfThAreStillReportedOnceTheSourcesUseAten) {
  const Files tree = {{"CMakeLists.txt", "add_library(ops a.cpp)\n"
                                         "target_link_libraries(ops luaT TH)\n"},
                      {"a.cpp", "#include <ATen/core/Tensor.h>\n"}};
  EXPECT_THAT(portOf(tree).findings(), HasSubstr("CMakeLists.txt:1: hazard build/linked-th"));
}

TEST(Libraries, AreReportedWhereTheyCannotBeAdded) {
  std::string findings = linked("Makefile", "a.so:\n\tnvcc -shared src/a.cu\n").findings();
  EXPECT_THAT(findings, HasSubstr("Makefile:1: manual build/link-library: the port calls cublas; "
                                  "add -lcublas"));
  EXPECT_THAT(findings, HasSubstr("src/b.cu:1: review build/link-library"));
  EXPECT_THAT(linked("Makefile", "a.so:\n\tnvcc src/a.cu src/b.cu -lcublas\n").findings(),
              Not(HasSubstr("link-library")));
}

} // namespace
} // namespace thcm::test
