// `thc-migrate check`, on modules in plain C so that they build at once.
#include "tests/support/Cli.h"
#include "tests/support/Scratch.h"
#include "tool/support/Files.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::HasSubstr;

/// Its make.sh compiles an object, tries to download, and installs setup.py's module.
Files sample() { return readTree(THCM_SOURCE_DIR "/fixtures/check/legacy"); }

Outcome check(const Files &files, const Words &environment = {}) {
  const Scratch tree;
  tree.write(files, "a tree");
  Outcome outcome = runTool({"check", "."}, tree.path("a tree"), environment);
  EXPECT_EQ(tree.read("a tree"), files) << "it wrote to the tree";
  return outcome;
}

TEST(Check, BuildsLoadsAndImports) {
  const Outcome outcome = check(sample());
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(outcome.out,
            "Not checked: ops/plots.py (it needs the Python module no_such_plotter).\n"
            "Builds that pass: 2. Libraries that load: 1. Modules that import: 1. Failures: 0.\n");
  EXPECT_THAT(outcome.err, HasSubstr("[1/1] building make.sh\n"));
}

TEST(Check, GivesEachFailureItsPlaceAndCause) {
  std::string found;
  for (auto [file, text] : std::initializer_list<std::pair<const char *, const char *>>{
           {"src/twice.c", "#include <no_such_library.h>\n"},
           {"src/module.c", "int absent(void);\nint use(void) { return absent(); }\n"},
           {"ops/layer.py", "from torch._six import container_abcs\n"},
           {"setup.py", "raise RuntimeError('needs an older compiler')\n"}}) {
    Files files = sample();
    files[file] += text;
    const Outcome outcome = check(files);
    EXPECT_EQ(outcome.status, 1) << outcome;
    // In the form of the rules' findings.txt.
    auto [place, rest] = llvm::StringRef(outcome.out).split('\n').first.split(":1: manual: ");
    auto [message, rule] = rest.rsplit(" [");
    found += (place + ": manual " + rule.drop_back() + ": " + message + "\n").str();
  }
  EXPECT_EQ(found, llvm::cantFail(readFile(THCM_SOURCE_DIR "/fixtures/check/findings.txt")));
}

TEST(Check, KeepsTheBuiltCopyAndItsLogs) {
  const Scratch scratch;
  Files files = sample();
  files["make.sh"] += "rm stale.o\nmkdir src\necho all done\n";
  scratch.write(files, "old");
  const Outcome outcome = runTool({"check", "old", "--out", "built"}, scratch.path(""));
  EXPECT_EQ(outcome.status, 0) << outcome;
  const Files built = scratch.read("built");
  EXPECT_THAT(built, testing::Contains(testing::Key(testing::EndsWith(".so"))));
  EXPECT_THAT(built.at("thc-migrate-logs/building make.sh.0.log"), HasSubstr("all done"));
}

TEST(Check, BuildsALibraryThatAModuleLinksWhereItsScriptLooks) {
  const Outcome outcome =
      check({{"CMakeLists.txt", "cmake_minimum_required(VERSION 3.10)\nproject(one C)\n"
                                "add_library(one STATIC one.c)\n"},
             {"one.c", "int one(void) { return 1; }\n"},
             {"build/CMakeCache.txt", "CMAKE_HOME_DIRECTORY:INTERNAL=/elsewhere\n"},
             {"use.c", "int one(void);\nint use(void) { return one(); }\n"},
             {"setup.py", "from setuptools import Extension, setup\n"
                          "setup(ext_modules=[Extension('use', ['use.c'], libraries=['one'], "
                          "library_dirs=['build'])])\n"}});
  EXPECT_THAT(outcome.out, HasSubstr("Builds that pass: 2. Libraries that load: 1.")) << outcome;
}

TEST(Check, DoesNotFailOnWhatNoPortCouldMend) {
  for (auto [line, why] : std::initializer_list<std::pair<const char *, const char *>>{
           {"import ops.version\n", "which installing the package writes"},
           {"from setuptools import no_such_name\n", "another release of setuptools"}}) {
    Files files = sample();
    files["ops/layer.py"] += line;
    files["old/setup.py"] = "from setuptools import setup\n"
                            "from torch.utils.cpp_extension import CppExtension\n"
                            "setup(ext_modules=[CppExtension('gone', ['gone.cpp'])])\n";
    const Outcome outcome = check(files);
    EXPECT_EQ(outcome.status, 0) << outcome;
    EXPECT_THAT(outcome.out, HasSubstr(why));
    EXPECT_THAT(outcome.out, HasSubstr("old/setup.py (its sources are not in the tree)"));
  }
}

TEST(Check, FailsOnAPython2ImportOfASibling) {
  Files files = sample();
  files["ops/layer.py"] += "from .parts import pool\n";
  files["ops/parts/__init__.py"] = files["ops/parts/sizes.py"] = "";
  files["ops/parts/pool.py"] = "import sizes\n";
  const Outcome outcome = check(files);
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out,
              testing::ContainsRegex("ops/parts/pool.py:1:.*sizes is beside this file"));
}

TEST(Check, ImportsAFolderThatHasTheNameOfAFile) {
  Files files = sample();
  files["nets/pool/layer.py"] = "from ops import _native\nfrom .sizes import SIZE\n";
  files["nets/pool/sizes.py"] = "SIZE = 2\n";
  files["pool.py"] = "";
  const Outcome outcome = check(files);
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("Modules that import: 2."));
}

TEST(Check, RunsTheOnlyBuildThoughItsSourcesAreMissing) {
  const Outcome outcome =
      check({{"setup.py", "from setuptools import Extension, setup\n"
                          "setup(ext_modules=[Extension('gone', ['gone.pyx'])])\n"},
             {"other.c", "int one;\n"}});
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("building setup.py failed"));
}

TEST(Check, NamesACMakeProjectThatNeedsAnotherLibrary) {
  Files files = sample();
  files["demo/CMakeLists.txt"] = "cmake_minimum_required(VERSION 3.10)\nproject(demo NONE)\n"
                                 "find_package(NoSuchLibrary REQUIRED)\n"
                                 "find_package(Torch REQUIRED)\nadd_executable(demo demo.cpp)\n";
  files["demo/demo.cpp"] = "int main() {}\n";
  const Outcome outcome = check(files);
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("demo/CMakeLists.txt (it needs NoSuchLibrary)"));
}

TEST(Check, BuildsACMakeProjectThatLinkedTh) {
  const Scratch tree(
      {{"CMakeLists.txt",
        "project(count C)\nfind_package(TH REQUIRED)\nfind_path(TH_INCLUDE_DIR TH.h)\n"
        "include_directories(${TH_INCLUDE_DIR} .)\nadd_subdirectory(src)\n"},
       {"src/CMakeLists.txt",
        "add_library(count SHARED count.c)\ntarget_link_libraries(count TH m)\n"},
       {"src/count.c", "#include <TH/TH.h>\nlong count(THFloatTensor *x) { return "
                       "THFloatTensor_nElement(x); }\n"}});
  const Outcome applied = runTool({"apply", "."}, tree.path());
  EXPECT_EQ(applied.status, 0) << applied;
  const Outcome outcome = runTool({"check", "."}, tree.path());
  EXPECT_THAT(outcome.out, HasSubstr("Builds that pass: 1. Libraries that load: 1.")) << outcome;
}

TEST(Check, HonoursMaxJobs) {
  Files files = sample();
  files["make.sh"] += "test \"$MAX_JOBS\" = 1\n";
  EXPECT_EQ(check(files, {"MAX_JOBS=1"}).status, 0);
}

TEST(Check, SaysWhenThereIsNothingToBuild) {
  const Outcome outcome = check({{"notes.py", "x = 1\n"}});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("no build of native code was found"));
}

} // namespace
} // namespace thcm::test
