// Each ported script is run, under each of its conditions.
#include "tests/support/Build.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string Start = "import os, sys, platform, torch\n"
                          "from torch.utils.ffi import create_extension\n";
const std::string Sources = "kind: C++\nsources: m.cpp m_bindings.cpp\n";

ShownBuild portOf(const std::string &script, Files files = {}) {
  files.insert({{"build.py", Start + script},
                {"m.h", "int f(int);\n"},
                {"m.cpp", ""},
                {"extra.h", "int g(int);\n"},
                {"extra.cpp", ""}});
  return {files, "ffi"};
}

std::string creation(const std::string &arguments) {
  return "ffi = create_extension('m', ['m.h'], ['m.cpp'], " + arguments +
         ")\nif __name__ == '__main__':\n    ffi.build()\n";
}

TEST(Conditions, OfMacrosStayInEveryForm) {
  for (const std::string statements : {
           "d = []\nif os.environ.get('ON'):\n    d.append(('K', 9))\n",
           "d = [('K', 9)] if 'ON' in os.environ else []\n",
           "d = [('K', 9)]\nif not os.getenv('ON'): d.remove(('K', 9))\n",
           "d = []\ne = d\nfor name in ['ON']:\n  if name in os.environ:\n    e += [('K', 9)]\n",
           "d = []\ndef add(to):\n  if os.getenv('ON'):\n    to.append(('K', 9))\nadd(d)\n",
           "d = []\ndef add():\n  global d\n  d = [('K', 9)]\nif os.getenv('ON'):\n  add()\n",
           "def on():\n  if os.getenv('ON'):\n    return 1\n  return 0\nd = [('K', 9)] * on()\n",
           "d = []\nwhile os.environ.pop('ON', 0):\n  d.append(('K', 9))\n",
           "try:\n  os.environ['ON']\n  d = [('K', 9)]\nexcept KeyError:\n  d = []\n",
       }) {
    ShownBuild build =
        portOf(statements + "os.system('echo nvcc')\n" + creation("define_macros=d"));
    EXPECT_EQ(build.of("python build.py"), Sources) << build.text("build.py");
    EXPECT_EQ(build.of("ON=1 python build.py"), Sources + "define_macros: K=9\n")
        << build.text("build.py");
  }
}

TEST(Conditions, OfFlagsFoldersAndLibrariesStay) {
  ShownBuild build = portOf(R"(import argparse
parser = argparse.ArgumentParser()
parser.add_argument('--fast', action='store_true')
options = dict(extra_compile_args=['-std=c99', '-O0'], libraries=['TH'])
if parser.parse_args().fast:
    options['extra_compile_args'][1:] = ['-O3', '-Iwide']
    options['libraries'].append('gomp')
else:
    options['include_dirs'] = ['narrow']
if platform.system() == 'Darwin':
    options['extra_link_args'] = ['-dead_strip']
)" + creation("define_macros=[('N', os.getenv('N', '2'))], **options"));
  EXPECT_EQ(build.of("python build.py"), Sources + "define_macros: N=2\ninclude_dirs: ./narrow\n"
                                                   "extra_compile_args: cxx(-O0) nvcc()\n");
  EXPECT_EQ(build.of("N=5 SYSTEM=Darwin python build.py --fast"),
            Sources +
                "define_macros: N=5\nlibraries: gomp\n"
                "extra_compile_args: cxx(-O3 -I./wide) nvcc()\nextra_link_args: -dead_strip\n");
  EXPECT_THAT(build.applied.out, Not(HasSubstr("could not be carried")));
}

TEST(Conditions, OfFilesStayAndReachTheBindings) {
  for (const std::string test :
       {"if '-x' in sys.argv:\n", "if '-x' in sys.argv:\n    sys.argv.remove('-x')\n",
        "for word in sys.argv[1:]:\n  if word == '-x':\n"}) {
    ShownBuild build = portOf("h, s = ['m.h'], ['m.cpp']\n" + test +
                              "    h += ['extra.h']\n    s += ['extra.cpp']\n"
                              "create_extension('m', h, s).build()\n");
    EXPECT_EQ(build.of("python build.py"), Sources) << build.text("build.py");
    EXPECT_THAT(build.of("python build.py -x"),
                AllOf(HasSubstr("m_bindings.cpp extra.cpp\n"), HasSubstr("WITH_EXTRA=None")));
    EXPECT_THAT(build.text("m_bindings.cpp"), HasSubstr("#ifdef WITH_EXTRA\n  m.def(\"g\""));
  }
}

TEST(Conditions, OfTheCudaPartStay) {
  ShownBuild build = portOf(R"(def main():
    s, o, d = ['m.cpp'], [], []
    cuda = False
    if torch.cuda.is_available() and not os.getenv('NO_CUDA'):
        s, o, cuda = s + ['extra.cpp'], ['k.o'], True
        d.append(('ON_GPU', None))
    ffi = create_extension('m', ['m.h'], s, extra_objects=o, with_cuda=cuda, define_macros=d)
    ffi.build()
main()
)",
                            {{"k.cu", ""}});
  for (const char *off : {"", "GPU=1 NO_CUDA=1"})
    EXPECT_EQ(build.of(off + std::string(" python build.py")), Sources) << build.text("build.py");
  for (const char *on : {"GPU=1", "TORCH_CUDA_ARCH_LIST=9.0"})
    EXPECT_EQ(build.of(on + std::string(" python build.py")),
              "kind: CUDA\nsources: m.cpp m_bindings.cpp extra.cpp k.cu\n"
              "define_macros: ON_GPU=None WITH_CUDA=None\n");
}

TEST(Conditions, ThatChooseBetweenCallsStay) {
  ShownBuild build = portOf(R"(from setuptools import setup
if os.getenv('ON'):
    ffi = create_extension('m', ['m.h'], ['m.cpp'], libraries=['on'])
else:
    ffi = create_extension('m', ['m.h'], ['m.cpp'])
setup(name='m', ext_modules=[ffi.distutils_extension()])
)");
  EXPECT_EQ(build.of("python build.py"), Sources);
  EXPECT_EQ(build.of("ON=1 python build.py"), Sources + "libraries: on\n");
}

TEST(Conditions, ThatCannotStayAreNamed) {
  ShownBuild build = portOf("for name in 'mn'[0], 'n':\n  create_extension(name, ['m.h'], "
                            "['m.cpp'], libraries=['on'] if os.getenv('ON') else []).build()\n");
  EXPECT_THAT(build.applied.out, HasSubstr("check libraries"));
}

/// The flags of the kernels near.cu and far.cu, when `script` is run by `command`.
std::string kernelFlags(const std::string &script, const std::string &command = "sh make.sh",
                        const std::string &macros = "") {
  const bool isMake = command.find("sh ") == std::string::npos;
  ShownBuild build = portOf(
      creation("extra_objects=['near.o', 'far.o'], define_macros=[" + macros + "]"),
      {{isMake ? "Makefile" : "make.sh", script}, {"near.cu", "int radius = R;"}, {"far.cu", ""}});
  std::string shown = build.of(command);
  const std::string start = "kind: CUDA\nsources: m.cpp near.cu far.cu m_bindings.cpp\n";
  return shown.starts_with(start) ? shown.substr(start.size()) : shown + build.text("build.py");
}

TEST(KernelFlags, AreEachFilesOwn) {
  const std::string own = "own_flags: near.cu=-DR=1 --use_fast_math far.cu=-DR=4\n";
  for (const std::string script :
       {"nvcc -c near.cu -DR=1 --use_fast_math -arch=sm_52\nnvcc -c far.cu -D R=4\n",
        "F='-DR=1 --use_fast_math'\nnvcc -c near.cu $F\nF=-DR=4; nvcc -c far.cu $F\n",
        "nvcc -c old/near.cu -DR=7\nnvcc -c near.cu -DR=1 --use_fast_math; nvcc -c far.cu -DR=4\n"})
    EXPECT_EQ(kernelFlags(script + "python build.py\n"), own) << script;
  const std::string all = "all: near.o far.o\n\t@python build.py\n";
  for (const std::string rules :
       {"near.o: near.cu\n\tnvcc -DR=1 --use_fast_math -c $<\nfar.o: far.cu\n\tnvcc -DR=4 -c $<\n",
        "R = 4\nnear.o: R = 1\nnear.o: F += --use_fast_math\n%.o: %.cu\n\tnvcc -DR=$(R) $(F) -c $< "
        "-o $@\n"})
    EXPECT_EQ(kernelFlags(all + rules, "make"), own) << rules;
  EXPECT_EQ(
      kernelFlags("for k in near far; do nvcc -c $k.cu -DN=\\\"$k\\\"; done\npython build.py"),
      "own_flags: near.cu=-DN=\"near\" far.cu=-DN=\"far\"\n");
}

TEST(KernelFlags, LeaveOutTheMacrosOfTheCFiles) {
  EXPECT_EQ(kernelFlags("nvcc -c near.cu far.cu -O2\npython build.py", "sh make.sh", "('R', 3)"),
            "define_macros: R=3\nextra_compile_args: cxx() nvcc(-O2)\nown_flags: near.cu=-O2\n");
}

TEST(KernelFlags, KeepTheirConditions) {
  auto nvcc = [](const std::string &flags) {
    return "extra_compile_args: cxx() nvcc(" + flags + ")\n";
  };
  for (const std::string statements :
       {"if [ -n \"$ON\" ]; then\n  F=\"$F -DR=2\"\nelse\n  F=\"$F -DR=1\"\nfi\n",
        "R=1\n[ \"$1\" = on ] && R=2\nF=\"$F -DR=$R\"\n",
        "if echo $1 | grep -q on\nthen F=\"$F -DR=2\"; elif true; then F=\"$F -DR=1\"; fi\n",
        "case $1 in\n  a|on) F=\"$F -DR=2\" ;;\n  *) F=\"$F -DR=1\" ;;\nesac\n",
        "ON=${ON:-1}\nF=\"$F -DR=$ON\"\n"}) {
    std::string script = "F=-O2\n" + statements + "nvcc -c near.cu far.cu $F\npython build.py\n";
    EXPECT_EQ(kernelFlags(script), nvcc("-O2 -DR=1")) << script;
    EXPECT_EQ(kernelFlags(script, "ON=2 sh make.sh on"), nvcc("-O2 -DR=2")) << script;
  }
  for (const std::string test :
       {"ifdef ON", "ON = 0\nifneq ($(ON), 0)", "ifeq ($(strip $(ON)),1)"}) {
    std::string script =
        "F = -O2\n" + test +
        "\nF += -G\nendif\nall:\n\tnvcc $(F) -c near.cu far.cu\n\t@python build.py\n";
    EXPECT_EQ(kernelFlags(script, "make"), nvcc("-O2")) << script;
    EXPECT_EQ(kernelFlags(script, "make ON=1"), nvcc("-O2 -G")) << script;
  }
}

TEST(KernelFlags, ReachSetupPyWithTheirBuilder) {
  ShownBuild build = portOf(creation("extra_objects=['a.o', 'b.o']"),
                            {{"make.sh", "nvcc -c a.cu -DA -DN=$(nproc --all)\nnvcc -c b.cu\n"},
                             {"a.cu", ""},
                             {"b.cu", ""},
                             {"setup.py", "from setuptools import setup\n"
                                          "setup(name='m', cffi_modules=['build.py:ffi'])\n"}});
  EXPECT_THAT(build.of("python setup.py"), testing::EndsWith("own_flags: a.cu=-DA\n"));
  EXPECT_THAT(build.applied.out, HasSubstr("add -DN=$(nproc"));
}

} // namespace
} // namespace thcm::test
