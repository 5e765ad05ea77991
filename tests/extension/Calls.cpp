// Whole trees, built on both sides and compared call by call.
#include "tests/support/Cli.h"
#include "tests/support/Scratch.h"
#include "tool/verify/Gpu.h"

#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>

#include <sstream>

namespace thcm::test {
namespace {

namespace json = llvm::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::string Trees = THCM_SOURCE_DIR "/fixtures/verify/trees/";

class Calls : public testing::Test {
protected:
  /// Compares a fixture's two trees. Its port has the faults that `plant` names.
  Outcome verify(const std::string &tree, const std::string &plant, const Words &options) const {
    Words words = {"verify", "legacy", "ported", "--device", tree == "host" ? "cpu" : "cuda"};
    words.insert(words.end(), options.begin(), options.end());
    return runTool(words, Trees + tree, {"TMPDIR=" + temporary.path(), "PLANT=" + plant});
  }

  /// Each function in faults.txt has the difference that is listed there, and no other has any.
  void expectEveryFaultCaught(const std::string &tree) const {
    std::map<std::string, std::string> planted, found;
    std::istringstream lines(readTree(Trees + tree).at("faults.txt"));
    for (std::string name, kind, what; lines >> name >> kind && std::getline(lines, what);)
      planted["ops." + name] = kind;

    const Outcome outcome = verify(tree, "faults", {"--format=json", "--", "python", "drive.py"});
    ASSERT_EQ(outcome.status, 1) << outcome;
    const json::Value report = llvm::cantFail(json::parse(outcome.out));
    for (const json::Value &value : *report.getAsObject()->getArray("functions")) {
      const json::Object &function = *value.getAsObject();
      if (const json::Array &all = *function.getArray("differences"); !all.empty())
        found[function.getString("function")->str()] = *all[0].getAsObject()->getString("kind");
    }
    EXPECT_EQ(found, planted);
  }

  Scratch temporary;
};

TEST_F(Calls, ACorrectPortIsEquivalent) {
  const Files before = readTree(Trees + "host");
  const Scratch out;
  const Outcome outcome = verify(
      "host", "", {"--junit", out.path("r.xml"), "--record-limit=0", "--", "python", "drive.py"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  for (const char *line :
       {"ops.check_rows: equivalent: 2 of 3 calls agreed, 1 raised on both sides\n",
        "ops.unused: not called\n", "ops.c:121:3: not exercised: no call reached it",
        "recording reached its limit of 0 MiB", "equivalent: 28 calls of 24 functions compared"})
    EXPECT_THAT(outcome.out, HasSubstr(line));
  EXPECT_THAT(out.read().at("r.xml"), HasSubstr(R"(failures="0" errors="0" skipped="1")"));
  EXPECT_TRUE(readTree(Trees + "host") == before);
  EXPECT_TRUE(temporary.read().empty());
}

TEST_F(Calls, EveryFaultOnTheHostIsCaught) { expectEveryFaultCaught("host"); }

TEST_F(Calls, ADifferenceIsNamedAndReplays) {
  // After the first few calls the sides run at once.
  const Outcome outcome =
      verify("host", "faults",
             {"--", "python", "-c",
              "import torch, ops\nfor x in [3] * 8 + [-.5]: ops.magnitude(torch.tensor([2., x]))"});
  EXPECT_THAT(outcome.out, HasSubstr("8 of 9 calls agreed"));
  const std::string difference = "value: argument 1 at [1]: legacy 0, ported 0.5\n"
                                 "    nearest edits: ops.c:30";
  ASSERT_THAT(outcome.out, HasSubstr(difference));
  const std::string replay =
      llvm::StringRef(outcome.out).split("replay: ").second.split('\n').first.str();
  const Outcome again = run({"PLANT=faults", "sh", "-c", replay});
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.out, HasSubstr(difference));
}

TEST_F(Calls, ACallThatAReleaseSavedReplays) {
  const Outcome outcome =
      verify("host", "faults", {"--replay", THCM_SOURCE_DIR "/fixtures/released/format-1.call"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("value: argument 1 at [1]: legacy 0, ported 0.5\n"));
}

TEST_F(Calls, ACrashOrAHangDoesNotEndTheRun) {
  const Outcome outcome =
      verify("host", "crashes", {"--call-timeout=3", "--verbose", "--", "python", "drive.py"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  for (const char *pattern :
       {"ops.fragile: different[^\n]*\n  crash: [^\n]*SIGABRT\n    log: [^\n]*\n    replay: ",
        "ops.slow: different[^\n]*\n  hang: ", "already there: it crashes with SIGSEGV",
        "ops.copy_of: equivalent"})
    EXPECT_THAT(outcome.out, ContainsRegex(pattern));
}

TEST_F(Calls, ARunThatComparesNothingIsIncomplete) {
  const Outcome outcome = verify("host", "", {"--", "true"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, HasSubstr("no calls were compared"));
}

TEST_F(Calls, TheToolsOwnPortIsComparedOnGeneratedInputs) {
  const Outcome outcome =
      runTool({"verify", "norm", "--device", "cpu"}, Trees, {"TMPDIR=" + temporary.path()});
  EXPECT_EQ(outcome.status, 0) << outcome;
  for (const char *line :
       {" in the place of -std=c++11\n", "norm.squared: equivalent", "norm.filled: equivalent",
        "norm.regrouped: equivalent", "norm.positive: equivalent",
        "legacy side: norm.cpp:24 needs the edit of aten/contiguous-like",
        "norm.named: not called\n  note: no inputs were found: its signature has a str",
        "already there: the result depends on memory that nothing wrote"})
    EXPECT_THAT(outcome.out, HasSubstr(line));
}

/// A layer that takes only matrices of 7 by 7. With a smaller one its product reads out of bounds.
Files layers(const std::string &forward, const std::string &backward) {
  return {{"net/__init__.py", "import os\nos.abort()\n"}, {"net/functions.py", R"(import torch, ops
from absent_library import amp

class Product(torch.autograd.Function):
)" + forward + R"(
        ops.check_rows(a, 7)
        out = a.new()
        ops.gemm_resized(a, b, out)
        if ctx.mode == "clear":
            ops.clear(out)
        return out
)" + backward}};
}

TEST_F(Calls, WithNoCommandTheLayersAreDrivenOnInputsThatTheLegacySideTakes) {
  const Scratch trees(readTree(Trees + "host"));
  trees.write(layers("    def __init__(ctx, mode): ctx.mode = mode\n"
                     "    @amp.float_function\n    def forward(ctx, a, b):",
                     "    def backward(ctx, grad): return ops.copy_of(grad), grad\n"),
              "legacy");
  const auto port = [&](const std::string &gradient) {
    trees.write(layers("    @staticmethod\n    @amp.float_function\n"
                       "    def forward(ctx, a, b, mode):\n        ctx.mode = mode",
                       "    @staticmethod\n    def backward(ctx, grad):\n"
                       "        return ops.copy_of(grad), " +
                           gradient + ", None\n"),
                "ported");
    return runTool({"verify", "legacy", "ported", "--device=cpu", "--verbose", "--min-coverage=90"},
                   trees.path(), {"TMPDIR=" + temporary.path()});
  };
  const Outcome outcome = port("grad");
  EXPECT_EQ(outcome.status, 0) << outcome;
  for (const char *pattern :
       {"net/functions.py:Product: equivalent", "ops.gemm_resized: equivalent",
        "ops.one_hot: equivalent", "ops.planes: equivalent",
        "ops.address_of: not called\n  note: [^\n]*crashes"})
    EXPECT_THAT(outcome.out, ContainsRegex(pattern));

  const Outcome wrong = port("-grad if ctx.mode == 'clear' else grad");
  EXPECT_EQ(wrong.status, 1) << wrong;
  EXPECT_THAT(wrong.out, ContainsRegex("Product: different[^\n]*\n  value: [^\n]*gradient"));
}

TEST_F(Calls, AGeneratedTensorThatLacksAnUnusedSizeIsNoDifference) {
  const Scratch tree(Files{
      {"build.py", "from torch.utils.ffi import create_extension\n"
                   "create_extension('sizes', ['f.h'], ['f.c']).build()\n"},
      {"f.h", "int rows(THFloatTensor *x);\n"},
      {"f.c", "#include <TH/TH.h>\n"
              "int rows(THFloatTensor *x) { long unused = x->size[1]; return x->size[0]; }\n"},
      {"layer.py", "import sizes\n\ndef count(x):\n"
                   "    return sizes.rows(x.new_ones(2, 3)), sizes.rows(x.new_ones(5))\n"}});
  const Scratch out;
  const std::string port = out.path("port");
  ASSERT_EQ(runTool({"apply", ".", "--out", port}, tree.path()).status, 0);
  const auto compare = [&] {
    return runTool({"verify", ".", port, "--device=cpu", "--verbose"}, tree.path(),
                   {"TMPDIR=" + temporary.path()});
  };
  const Outcome outcome = compare();
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("a generated call was dropped: a tensor lacks a dimension"));

  std::string code = out.read().at("port/f.cpp");
  out.write({{"port/f.cpp", code.replace(code.find("size(0)"), 7, "size(2)")}});
  const Outcome wrong = compare();
  EXPECT_EQ(wrong.status, 1) << wrong;
  EXPECT_THAT(wrong.out, HasSubstr("ported raises 'Dimension out of range"));
}

/// A module on Python's own API, which compiles in no time. Each function takes one object.
Files plainModule(const std::string &script, const std::string &code) {
  return {{"setup.py", script + R"(
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
setup(name='m', ext_modules=[CUDAExtension('m', ['m.cpp'])], cmdclass={'build_ext': BuildExtension})
)"},
          {"m.cpp", "#include <Python.h>\n#include <cuda_runtime_api.h>\n" + code + R"(
#define BIND(f) {#f, [](PyObject *, PyObject *x) { f(); return Py_NewRef(x); }, METH_O},
static PyMethodDef all[] = {BIND(waits) BIND(quits) BIND(draws) {}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "m", nullptr, -1, all};
PyMODINIT_FUNC PyInit_m() { return PyModule_Create(&definition); }
)"}};
}

TEST_F(Calls, AGatedScriptAnExitAndAMissingBodyEachGetTheirVerdict) {
  const Scratch trees;
  trees.write(plainModule("import torch; assert torch.__version__ < '1.11'",
                          "#include <TH/TH.h>\nvoid quits() { exit(4); }\n"
                          "void waits() { THFloatTensor *x = THFloatTensor_newWithSize1d(1);\n"
                          "  THFloatTensor_sumall(x); THFloatTensor_free(x); }\n"
                          "void draws() { THFloatTensor_uniform(0, 0, 0, 1); }"),
              "old one");
  trees.write(plainModule("", "void waits() { cudaDeviceSynchronize(); }\nvoid quits() {}\n"
                              "void draws() {}"),
              "new one");
  const Outcome outcome = runTool({"verify", "old one", "new one", "--device=cpu", "--", "python",
                                   "-c", "import m; m.waits(0); m.quits(0); m.draws(0)"},
                                  trees.path(), {"TMPDIR=" + temporary.path()});
  EXPECT_EQ(outcome.status, 1) << outcome;
  for (const char *line :
       {"setup.py does not run, so the port's commands are used",
        "sync: the waits for the device: legacy 0, ported 1",
        "error: the call: legacy calls exit(4), ported returns",
        "the reference has no body for THFloatTensor_uniform", "m.draws: not compared"})
    EXPECT_THAT(outcome.out, HasSubstr(line));
}

TEST_F(Calls, AScriptThatOnlyRunsSetupIsNoStageEvenWhereTheLegacySetupFails) {
  const Scratch trees;
  const std::string rest = "void quits() {}\nvoid draws() {}";
  trees.write(plainModule("raise TypeError", "void waits() { int idle; }\n" + rest), "old");
  trees.write(plainModule("", "void waits() {}\n" + rest), "new");
  // A module that nothing builds makes the script look like its build.
  for (const char *side : {"old", "new"})
    trees.write({{"make.sh", "nvcc -c unused.cu -o unused.o\npython3 setup.py install\n"},
                 {"unused.cu", ""},
                 {"unused.cpp", "#include <torch/extension.h>\nPYBIND11_MODULE(unused, m) {}\n"}},
                side);
  const Outcome outcome = runTool(
      {"verify", "old", "new", "--device=cpu", "--", "python", "-c", "import m; m.waits(0)"},
      trees.path(), {"TMPDIR=" + temporary.path()});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST_F(Calls, AJitCallOnASetupScriptsSourcesIsBuiltOnlyIfItRuns) {
  const Scratch trees;
  const std::string rest = "void quits() {}\nvoid draws() {}";
  trees.write(plainModule("", "void waits() { int idle; }\n" + rest), "old");
  trees.write(plainModule("", "void waits() {\n#ifdef JIT\nexit(4);\n#endif\n}\n" + rest), "new");
  for (const char *side : {"old", "new"})
    trees.write({{"lazy.py", "from torch.utils.cpp_extension import load\n"
                             "m = load('m', ['m.cpp'], extra_cflags=['-DJIT'], with_cuda=True)\n"
                             "def wait(x): return m.waits(x)\n"}},
                side);
  const auto compare = [&](const Words &command) {
    Words words = {"verify", "old", "new", "--device=cpu"};
    words.insert(words.end(), command.begin(), command.end());
    return runTool(words, trees.path(), {"TMPDIR=" + temporary.path()});
  };
  const Outcome unused = compare({"--", "python", "-c", "import m; m.waits(0)"});
  EXPECT_EQ(unused.status, 0) << unused;
  EXPECT_THAT(unused.out, HasSubstr("lazy.py is not built"));
  EXPECT_THAT(unused.out, HasSubstr("setup.py:m.waits: equivalent"));
  EXPECT_THAT(unused.out, Not(HasSubstr("lazy.py: m: compiles")));

  // With no command, the layer is found and imported.
  for (const Words &command : {Words{"--", "python", "-c", "import lazy; lazy.wait(0)"}, Words{}}) {
    const Outcome used = compare(command);
    EXPECT_THAT(used.out, HasSubstr("legacy returns, ported calls exit(4)")) << used;
    EXPECT_THAT(used.out, HasSubstr("lazy.py: m: compiles: passed"));
    EXPECT_THAT(used.out, HasSubstr("\nm.waits: different"));
    EXPECT_THAT(used.out, Not(HasSubstr("is not built")));
  }
}

TEST_F(Calls, ALegacySideThatCrashesOrHangsCostsOnlyItsFunction) {
  // The second to crash does so on both sides, and once they run at the same time.
  const std::string late =
      "#include <unistd.h>\nvoid draws() { static int n; if (++n > 6) abort(); }\n";
  const Scratch trees;
  trees.write(plainModule("", late + "void waits() { pause(); }\nvoid quits() { int idle; }"),
              "old");
  trees.write(plainModule("", late + "void waits() {}\nvoid quits() {}"), "new");
  const Outcome outcome =
      runTool({"verify", "old", "new", "--device=cpu", "--call-timeout=3", "--record-limit=0", "--",
               "python", "-c", "import m\nm.waits(0)\nm.quits(0)\nwhile True: m.draws(0)"},
              trees.path(), {"TMPDIR=" + temporary.path()});
  EXPECT_EQ(outcome.status, 3) << outcome;
  for (const char *line : {"the legacy side of m.waits hangs for over 3 s", "m.quits: equivalent",
                           "the legacy side of m.draws crashes with SIGABRT",
                           "already there: it crashes with SIGABRT"})
    EXPECT_THAT(outcome.out, HasSubstr(line));
}

TEST_F(Calls, OnTheCpuAModuleThatIsOnlyForAGpuLeavesTheRestToCompare) {
  const Scratch tree;
  for (const std::string name : {"host", "device"})
    tree.write({{"build.py",
                 "import torch\nfrom torch.utils.ffi import create_extension\n"
                 "headers, sources = [], []\nif " +
                     std::string(name == "host" ? "True" : "torch.cuda.is_available()") +
                     ":\n    headers, sources = ['f.h'], ['f.c']\n"
                     "create_extension('" +
                     name + "', headers, sources, with_cuda=torch.cuda.is_available()).build()\n"},
                {"f.h", "int " + name + "_count(THFloatTensor *x);\n"},
                {"f.c", "#include <TH/TH.h>\nint " + name +
                            "_count(THFloatTensor *x) { return THFloatTensor_nElement(x); }\n"}},
               name);
  const Outcome outcome =
      runTool({"verify", ".", "--device=cpu"}, tree.path(), {"TMPDIR=" + temporary.path()});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("device has sources only for a GPU"));
  EXPECT_THAT(outcome.out, HasSubstr("host.host_count: equivalent"));
}

TEST_F(Calls, ACallLeavesNoTensorForTheCollectorOfGarbage) {
  const Outcome outcome = verify(
      "host", "",
      {"--", "python", "-c",
       "import gc, torch, ops\nx = torch.ones(9)\nops.copy_of(x)\ngc.collect()\ngc.disable()\n"
       "gc.set_debug(gc.DEBUG_SAVEALL)\nops.copy_of(x)\ngc.collect()\n"
       "assert not any(isinstance(one, torch.Tensor) for one in gc.garbage)"});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST_F(Calls, ASubfolderFindsTheHeadersAboveIt) {
  const Scratch trees(Files{{"new/aten_compat/quiet.h", "inline void quiet() {}\n"}});
  const std::string rest = "void quits() {}\nvoid draws() {}";
  trees.write(plainModule("", "void waits() { int idle; }\n" + rest), "old/ops");
  trees.write(
      plainModule("", "#include \"../aten_compat/quiet.h\"\nvoid waits() { quiet(); }\n" + rest),
      "new/ops");
  const Outcome outcome = runTool({"verify", "old/ops", "new/ops", "--device=cpu", "--", "python",
                                   "-c", "import m; m.waits(0)"},
                                  trees.path(), {"TMPDIR=" + temporary.path()});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST_F(Calls, AnOperatorThatNoFileNamesIsStillFound) {
  const std::string rest = "#include <ATen/ATen.h>\n#define AT(a, b) at::a##b\n"
                           "void quits() {}\nvoid draws() {}\n";
  const Scratch trees;
  trees.write(plainModule("", rest + "void waits() { at::randperm(3); }"), "old");
  trees.write(plainModule("", rest + "void waits() { AT(randp, erm)(3); }"), "new");
  const Outcome outcome = runTool(
      {"verify", "old", "new", "--device=cpu", "--", "python", "-c", "import m; m.waits(0)"},
      trees.path(), {"TMPDIR=" + temporary.path()});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST_F(Calls, AMacroThatBreaksAnOperatorWhichThePortNeverCallsStillBreaksItsBuild) {
  const std::string rest = "void waits() {}\nvoid quits() {}\nvoid draws() {}\n";
  const Scratch trees;
  trees.write(plainModule("", "void idle() {}\n" + rest), "old");
  trees.write(plainModule("", "#define zero_infinity 1\n#include <ATen/ATen.h>\n" + rest), "new");
  const Outcome outcome = runTool({"verify", "old", "new", "--device=cpu", "--", "true"},
                                  trees.path(), {"TMPDIR=" + temporary.path()});
  EXPECT_THAT(outcome.out, HasSubstr("compiles: failed")) << outcome;
}

TEST_F(Calls, AFileThatIsNoSavedCallIsAnError) {
  const Outcome outcome = verify("host", "", {"--replay", "faults.txt"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("faults.txt' is not a call that this version saved"));
  EXPECT_TRUE(temporary.read().empty());
}

TEST_F(Calls, ACommandNeedsAnExtension) {
  const Outcome outcome = runTool({"verify", THCM_SOURCE_DIR "/fixtures/demo", "--", "true"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("need a whole extension"));
}

class CallsOnGpu : public Calls {
  void SetUp() override {
    if (!verification::firstGpu())
      GTEST_SKIP() << "no GPU";
  }
};

TEST_F(Calls, BothSidesOfTheGpuFixtureBuild) {
  const std::string harness = temporary.path("harness");
  ASSERT_EQ(verify("device", "", {"--emit", harness}).status, 0);
  const Outcome outcome = run({"sh", harness + "/run.sh", "--build-only"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, HasSubstr("incomplete: 6 passed, 0 failed, 0 not run"));
}

TEST_F(CallsOnGpu, ACorrectPortWithAtomicsIsEquivalent) {
  const Outcome outcome = verify("device", "", {"--", "python", "drive.py"});
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("as the legacy side differs from itself"));
  EXPECT_THAT(outcome.out, Not(HasSubstr("not exercised")));
}

TEST_F(CallsOnGpu, EveryFaultIsCaught) { expectEveryFaultCaught("device"); }

TEST_F(CallsOnGpu, ADifferenceIsFoundOnceTheSidesRunAtOnce) {
  const Outcome outcome =
      verify("device", "faults",
             {"--", "python", "-c",
              "import torch, ops\nfor x in [3] * 8 + [-3]: ops.largest(torch.ones(5).cuda() * x)"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("8 of 9 calls agreed"));
}

TEST_F(CallsOnGpu, AFaultOnTheDeviceDoesNotEndTheRun) {
  const Outcome outcome = verify("device", "crashes", {"--", "python", "drive.py"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("ported causes a fault on the device"));
  EXPECT_THAT(outcome.out, HasSubstr("ops.bin: equivalent"));
}

} // namespace
} // namespace thcm::test
