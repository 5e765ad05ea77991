#include "tests/support/Cli.h"
#include "tests/support/Scratch.h"

#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

/// A module on Python's own API, which compiles in no time.
std::string module(const std::string &name, const std::string &start = "") {
  return "#include <Python.h>\nint absent(int);\n"
         "static PyModuleDef def = {PyModuleDef_HEAD_INIT, \"" +
         name +
         "\"};\n"
         "PyMODINIT_FUNC PyInit_" +
         name + "() { " + start + " return PyModule_Create(&def); }\n";
}

std::string setup(const std::string &names) {
  return "from setuptools import setup\n"
         "from torch.utils.cpp_extension import BuildExtension, CppExtension\n"
         "setup(name='x', cmdclass={'build_ext': BuildExtension},\n"
         "      ext_modules=[CppExtension(name, [name + '.cpp']) for name in '" +
         names + "'.split()])\n";
}

TEST(Extension, IsPortedBuiltAndImported) {
  const Files legacy = readTree(THCM_SOURCE_DIR "/fixtures/extension/square");
  Scratch tree(legacy), out;
  ASSERT_EQ(runTool({"verify", ".", "--emit", out.path("checks")}, tree.path()).status, 0);
  EXPECT_TRUE(tree.read() == legacy);

  Outcome outcome = run({"CUDA_VISIBLE_DEVICES=", "sh", out.path("checks/run.sh")});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, ContainsRegex("^setup.py: compiles: passed\n"
                                         "setup.py: square._C: every symbol resolves: passed\n"
                                         "setup.py: square._C: imports: passed\n"
                                         "incomplete: 3 passed, .* with PyTorch [0-9]+\\.[0-9]+"));
}

TEST(Extension, EachStageHasItsOwnVerdict) {
  const Files files = {
      {"a b/setup.py", setup("unlinked raising")},
      {"a b/unlinked.cpp", module("unlinked", "absent(0);")},
      {"a b/raising.cpp", module("raising", "return PyErr_Format(PyExc_ValueError, \"no\");")},
      {"broken/setup.py", setup("broken")},
      {"broken/broken.cpp", module("broken", "undeclared();")},
      {"jit/quick.cpp", module("quick")},
      {"jit/ops.py", "from torch.utils.cpp_extension import load\nfrom . import elsewhere\n"
                     "def get(): return load('quick', [__file__[:-6] + 'quick.cpp'])\n"
                     "def other(): return load('other', elsewhere.sources())\n"},
      {"needy/old.py", "import numpy, torch\nwidth = numpy.int(2)\n"},
      {"needy/setup.py", "import no_such_module\n" + setup("needy")}};
  Scratch tree(files), temporary;
  Outcome outcome = runTool({"verify", ".", "--format", "json"}, tree.path(),
                            {"TMPDIR=" + temporary.path(), "CUDA_VISIBLE_DEVICES="});
  ASSERT_EQ(outcome.status, 3) << outcome;
  EXPECT_TRUE(tree.read() == files);

  llvm::json::Value report = llvm::cantFail(llvm::json::parse(outcome.out));
  EXPECT_THAT(report.getAsObject()->getString("summary")->str(),
              HasSubstr("stages did not pass (ported a b/setup.py: undefined symbol"));
  std::string lines;
  for (const llvm::json::Value &value : *report.getAsObject()->getArray("stages")) {
    const llvm::json::Object &stage = *value.getAsObject();
    for (const char *field : {"file", "module", "stage", "verdict", "message"})
      lines += stage.getString(field)->str() + "|";
    lines += '\n';
    if (stage.getString("verdict") == "failed")
      EXPECT_EQ(run({"test", "-s", stage.getString("log")->str()}).status, 0);
  }
  for (const char *expected :
       {"setup.py|unlinked|every symbol resolves|failed|undefined symbol: absent(int)|",
        "setup.py|unlinked|imports|not run|", "setup.py|raising|every symbol resolves|passed|",
        "setup.py|raising|imports|failed|no|",
        "broken/setup.py||compiles|failed|broken/broken.cpp:4:", "jit/ops.py|quick|imports|passed|",
        "jit/ops.py|other|compiles|not run|",
        "needy/setup.py||compiles|not run|it needs the Python module no_such_module|"})
    EXPECT_THAT(lines, HasSubstr(expected));
}

} // namespace
} // namespace thcm::test
