#include "tests/support/Build.h"
#include "tests/support/InMemory.h"
#include "tool/frontend/Python.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string Imports = "from torch.utils.cpp_extension import CUDAExtension\n";
const std::string Source = "#include <ATen/ATen.h>\n";

std::string ported(const std::string &path, const std::string &text) {
  return portOf({{path, text}, {"ops.cu", Source}}, {"build"}).text(path);
}

/// What becomes of a Python expression that gives nvcc its flags.
std::string flags(const std::string &expression) {
  std::string before = Imports + "CUDAExtension('a', ['ops.cu'], extra_compile_args=";
  std::string after = ported("setup.py", before + expression + ")");
  return after.substr(before.size(), after.size() - before.size() - 1);
}

TEST(Standard, LeavesAListWellFormed) {
  EXPECT_EQ(flags("['-std=c++11', '-g']"), "['-g']");
  EXPECT_EQ(flags("['-g', '-std=c++14']"), "['-g']");
  EXPECT_EQ(flags("['-g', '-std=c++14',]"), "['-g', ]");
  EXPECT_EQ(flags("['-g', '-std=c++11', '-std=c++14']"), "['-g']");
  EXPECT_EQ(flags("[\n  '-std=c++1y',\n  '-g',\n]"), "[\n  '-g',\n]");
  EXPECT_EQ(flags("['-g',  # debug\n  '-std=c++14']"), "['-g',  # debug\n  ]");
  EXPECT_EQ(flags("[('-std=c++14'), '-g']"), "[('-std=c++20'), '-g']");
}

TEST(Standard, IsRaisedWhereItCannotGo) {
  EXPECT_EQ(flags("('-g', '-std=c++14')"), "('-g', '-std=c++20')");
  EXPECT_EQ(flags("['-std=gnu++14']"), "['-std=gnu++20']");
  EXPECT_EQ(flags("['-Xcompiler=-fPIC,-std=c++14']"), "['-Xcompiler=-fPIC,-std=c++20']");
  EXPECT_EQ(flags("['-std=c++14' if old else '-g']"), "['-std=c++20' if old else '-g']");
  EXPECT_EQ(flags("['-std=' + 'c++14']"), "['-std=' + 'c++20']");
}

/// nvcc's flags, when the port of a script that changes `f` in this way is run.
std::string flagsAfter(const std::string &list, const std::string &statements) {
  ShownBuild build(
      {{"setup.py", Imports + "from setuptools import setup\nf = " + list + "\n" + statements +
                        "\nsetup([CUDAExtension('a', ['ops.cu'], extra_compile_args=f)], {})"},
       {"ops.cu", Source}},
      "build");
  std::string shown = build.of("python setup.py");
  auto [start, rest] = StringRef(shown).split("extra_compile_args: ");
  return rest.empty() ? shown : rest.trim().str();
}

TEST(Standard, KeepsThePlacesOfAListThatIsCounted) {
  for (const char *statements :
       {"f[1] = '-O3'", "f = f[:1] + ['-O3']", "f.pop(1); f.append('-O3')",
        "a, b = f; f = [a, '-O3']", "g = f\ndel g[1]\ng += ['-O3']",
        "def fast(to): to[1] = '-O3'\nfast(f)", "f = [f[0], '-O' + str(len(f) + 1)]",
        "d = {'nvcc': f}\nfor v in d.values(): v[1] = '-O3'"})
    EXPECT_EQ(flagsAfter("['-std=c++11', '-O0']", statements), "-std=c++20 -O3") << statements;
}

TEST(Standard, IsStillFoundWhereTheScriptLooksForIt) {
  for (const char *statements :
       {"f.remove('-std=c++11')", "n = list(f); n.remove('-std=c++11'); f = n",
        "f = [x for x in f if x != '-std=c++11']", "f = [x for x in f if 'c++11' not in x]",
        "del f[f.index('-std=c++11')]", "if '-std=c++11' in f: f = ['-O3']",
        "old = '-std=c++11'; f.remove(old)"})
    EXPECT_EQ(flagsAfter("['-std=c++11', '-O3']", statements), "-O3") << statements;
  EXPECT_EQ(flagsAfter("['-std=c++11', '-O3']", "g = list(f); g.append('-g'); f = g"), "-O3 -g");
}

TEST(Architectures, KeepThePlacesAndTheNamesThatTheScriptUses) {
  const std::string old = "'-gencode=arch=compute_35,code=sm_35'";
  const std::string list = "[" + old + ", '-gencode=arch=compute_90,code=sm_90', '-O0']";
  EXPECT_EQ(flagsAfter(list, "f.remove(" + old + ")"), "-gencode=arch=compute_90,code=sm_90 -O0");
  EXPECT_EQ(flagsAfter(list, "f[2] = '-O3'; f = f[1:]"), "-gencode=arch=compute_90,code=sm_90 -O3");
}

TEST(Architectures, GoBesideAStandard) {
  const std::string old = "'-gencode=arch=compute_35,code=sm_35'",
                    now = "'-gencode=arch=compute_90,code=sm_90'";
  EXPECT_EQ(flags("[" + now + ", " + old + ", '-std=c++11']"), "[" + now + ", ]");
  EXPECT_EQ(flags("[" + now + ", '-std=c++11', " + old + "]"), "[" + now + ", ]");
}

TEST(BuildFiles, ThatAreUpToDateStay) {
  for (const char *text : {"['-std=c++20', '-std=c99']", "['-arch=sm_80']", "['-arch=native']",
                           "['-gencode=arch=compute_90,code=sm_90']",
                           "['-gencode=arch=compute_%s,code=sm_%s' % (cc(), cc())]"})
    EXPECT_EQ(flags(text), text);
}

TEST(Architectures, InEachKindOfString) {
  EXPECT_EQ(flags("['-gencode arch=compute_35,code=sm_35', '-gencode arch=compute_90,code=sm_90']"),
            "['-gencode arch=compute_90,code=sm_90']");
  EXPECT_EQ(flags("('-gencode', 'arch=compute_80,code=sm_80')"),
            "('-gencode', 'arch=compute_80,code=sm_80')");
  EXPECT_EQ(flags("[f'-gencode=arch=compute_{c},code=sm_{c}' for c in '52 61 86'.split()]"),
            "[f'-gencode=arch=compute_{c},code=sm_{c}' for c in '86 90'.split()]");
  EXPECT_EQ(flags("[f'-gencode=arch=compute_{c},code=sm_{c}' for c in (52, 90)]"),
            "[f'-gencode=arch=compute_{c},code=sm_{c}' for c in (75, 90)]");
}

TEST(Architectures, InScriptsWithWindowsLineEndings) {
  EXPECT_EQ(ported("make.sh", "nvcc ops.cu \\\r\n  -gencode 'arch=compute_30,code=sm_30' \\\r\n"
                              "  -gencode arch=compute_90,code=sm_90 \\\r\n"
                              "  -gencode arch=compute_35,code=sm_35\r\nls\r\n"),
            "nvcc ops.cu \\\r\n  -gencode arch=compute_90,code=sm_90\r\nls\r\n");
}

TEST(IncludeFolders, AreAddedOnlyWhereAnIncludeNeedsThem) {
  const std::string call = "CUDAExtension('a', ['a.cpp', 'ops.cu'], include_dirs=['.', 'extra'";
  Files files = {{"setup.py", Imports + call + "])"},
                 {"ops.cu", Source + "#include <thrust/sort.h>\n#include \"a.h\"\n"},
                 {"a.cpp", ""},
                 {"a.h", ""},
                 {"extra/b.cuh", "#include <cub/cub.cuh>\n"}};
  EXPECT_EQ(portOf(files, {"build"}).findings(), "");

  files["a.cpp"] = "#include \"b.cuh\"\n";
  files["setup.py"] = portOf(files, {"build"}).text("setup.py");
  EXPECT_EQ(files["setup.py"],
            "import os\nfrom torch.utils.cpp_extension import CUDA_HOME\n" + Imports + call +
                ", os.path.abspath('extra'), os.path.join(CUDA_HOME or '', 'include', 'cccl')])");
  EXPECT_EQ(portOf(files, {"build"}).findings(), "");
}

TEST(IncludeFolders, DoNotRestOnACudaHomeThatTheScriptSets) {
  Files files = {{"setup.py", Imports + "CUDA_HOME = False\nCUDAExtension('a', ['a.cpp'])"},
                 {"a.cpp", Source + "#include <thrust/sort.h>\n"}};
  files["setup.py"] = portOf(files, {"build"}).text("setup.py");
  EXPECT_THAT(files["setup.py"], HasSubstr("import CUDA_HOME as TORCH_CUDA_HOME\n"));
  EXPECT_THAT(files["setup.py"], HasSubstr("os.path.join(TORCH_CUDA_HOME or '', 'include',"));
  EXPECT_EQ(portOf(files, {"build"}).findings(), "");
}

TEST(Python, EditsAreRightInAnyEncoding) {
  for (auto [start, letter] : {std::pair<StringRef, StringRef>{"\xEF\xBB\xBF", "\xC3\xA9"},
                               {"# coding: latin-1\r\n", "\xE9"},
                               {"# coding: gbk\n\f\n", "\xD6\xD0"}}) {
    std::string call = (start + "from torch.utils.cpp_extension import load; load('" + letter +
                        "', ['ops.cu'], extra_cflags=['-D" + letter + "'")
                           .str();
    EXPECT_EQ(ported("jit.py", call + ", '-std=c++11'])\r\n"), call + "])\r\n");
  }
}

TEST(Python, CommandsAreFlagsAndMessagesAreNot) {
  const std::string rest = "print('no -arch=sm_35 here')\nif '-std=c++11' in flags: pass\n";
  EXPECT_EQ(ported("make.py", "assert os.system('nvcc -arch=sm_35 ops.cu') == 0\n" + rest),
            "assert os.system('nvcc -arch=sm_75 ops.cu') == 0\n" + rest);
}

TEST(Python, IsNeverRun) {
  const std::string mark = "open('ran', 'w')\n";
  Scratch tree(
      {{"setup.py", mark + Imports + "CUDAExtension('a', [], extra_compile_args=['-std=c++11'])"},
       {"ops.cu", Source},
       {"ast.py", mark},
       {"json.py", mark},
       {"sitecustomize.py", mark}});
  Outcome outcome =
      runTool({"scan", ".", "--rules", "build", "--verbose"}, tree.path(), {"PYTHONPATH=."});
  EXPECT_THAT(outcome.out, HasSubstr("build/cxx-standard"));
  EXPECT_FALSE(tree.read().contains("ran"));
}

TEST(Python, ThatNeverEndsIsStillRead) {
  EXPECT_THAT(ported("setup.py", Imports +
                                     "def f(x): return f(x + x) + f(x) + f(x) + f(x)\nf('a')\n"
                                     "CUDAExtension('a', [], libraries=['-std=c++11'])"),
              HasSubstr("libraries=[]"));
}

TEST(Python, IsNotNeededByQuickScan) {
  Scratch tree({{"setup.py", Imports}, {"ops.cu", Source}});
  EXPECT_EQ(runTool({"scan", ".", "--quick"}, tree.path(), {"PATH=/nowhere"}).status, 0);
}

TEST(BuildFiles, OfATreeWithoutTorchStay) {
  Ported result = portOf({{"ops.cu", "__global__ void idle() {}"},
                          {"Makefile", "all:\n\tnvcc -std=c++11 -arch=sm_20 ops.cu\n"},
                          {"CMakeLists.txt", "set(CMAKE_CXX_STANDARD 11)\nadd_library(a ops.cu)"},
                          {"make.py", "os.system('nvcc -arch=sm_20 -std=c++11 ops.cu')"}});
  EXPECT_EQ(result.findings(), "");
}

Words flagsOf(Files files, const std::string &source) {
  files.insert({{"src/a.cu", ""}, {"src/b.cpp", ""}, {"src/include/a.h", ""}});
  Tree tree = treeOf(files);
  Words words =
      llvm::cantFail(Flags::load(tree, {}, llvm::cantFail(readPython(tree)))).of(tree.file(source));
  for (std::string &word : words)
    if (word.starts_with("-I"))
      word.erase(2, tree.root().size());
  return words;
}

TEST(Flags, ComeFromSetupPyAsOnAMachineWithAGpu) {
  Files files = {{"setup.py", Imports + R"(
import torch
from pathlib import Path
from packaging import version
here = Path(__file__).resolve().parent / "src"
macros = [("LEVEL", 2)]
if torch.cuda.is_available():
    macros.append(("WITH_CUDA", None))
else:
    macros.append(("CPU_ONLY", None))
if version.parse(torch.__version__) < version.parse("1.6"):
    macros += [("OLD", None)]
CUDAExtension("a", [str(path) for path in here.rglob("*.c*")], define_macros=macros,
              include_dirs=[here / "include", torch.somewhere()],
              extra_compile_args={"cxx": ["-O2"], "nvcc": ["-DFAST", "-I", "src"]})
)"}};
  EXPECT_THAT(flagsOf(files, "src/b.cpp"),
              ElementsAre("-I/src/include", "-DLEVEL=2", "-DWITH_CUDA"));
  EXPECT_THAT(flagsOf(files, "src/a.cu"),
              ElementsAre("-I/src/include", "-DLEVEL=2", "-DWITH_CUDA", "-DFAST", "-I/src"));
}

TEST(Flags, ComeFromCMake) {
  Files files = {{"src/CMakeLists.txt", R"(
include_directories(${CMAKE_CURRENT_SOURCE_DIR}/include ${TORCH_INCLUDE_DIRS})
if(MSVC)
  add_definitions(-DEXPORTS)
endif()
#[[ add_definitions(-DOLD)
]]
add_library(ops a.cu)
if(WITH_CUDA)
  target_compile_definitions(ops PRIVATE WITH_CUDA)
endif()
)"}};
  EXPECT_THAT(flagsOf(files, "src/a.cu"), ElementsAre("-DWITH_CUDA", "-I/src/include"));
  EXPECT_THAT(flagsOf(files, "src/b.cpp"), IsEmpty());
}

} // namespace
} // namespace thcm::test
