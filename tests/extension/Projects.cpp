// Libraries that CMake and make build.
#include "tests/support/Cli.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::HasSubstr;

class Projects : public testing::Test {
protected:
  void SetUp() override {
    trees.write(files, "old one");
    files["core/core.cpp"] = "float core_scaled(float x) { return x * FACTOR; }\n";
  }

  Outcome verify() const {
    trees.write(files, "new one");
    return runTool({"verify", "old one", "new one", "--device=cpu", "--", "python", "-c",
                    "import linked; linked.scaled(2.0); linked.next(2.0)"},
                   trees.path(), {"TMPDIR=" + temporary.path()});
  }

  void edit(const std::string &file, const std::string &old, const std::string &now) {
    files[file].replace(files[file].find(old), old.size(), now);
  }

  /// Of the port.
  Files files = readTree(THCM_SOURCE_DIR "/fixtures/verify/trees/linked");
  Scratch trees, temporary;
};

TEST_F(Projects, EachSideHasItsOwnLibrariesAndTheirEditsCount) {
  edit("extra/Makefile", "STEP=1", "STEP=2");
  const Outcome outcome = verify();
  EXPECT_EQ(outcome.status, 1) << outcome;
  for (const char *line : {"linked.scaled: equivalent", "the result: legacy 3, ported 4",
                           "2 of 2 executable edits exercised"})
    EXPECT_THAT(outcome.out, HasSubstr(line));
}

TEST_F(Projects, AProjectThatFailsIsNamedAsTheCause) {
  edit("core/CMakeLists.txt", "project(", "no_such_command(");
  const Outcome outcome = verify();
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(outcome.out, HasSubstr("core/CMakeLists.txt: compiles: failed: CMake Error"));
}

} // namespace
} // namespace thcm::test
