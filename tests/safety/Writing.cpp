// What `apply` keeps, and what it refuses to touch.
#include "tests/safety/Trees.h"

#include "tool/apply/Journal.h"

#include <sys/stat.h>

namespace thcm::test {
namespace {

TEST(Dirty, FilesAreRefusedWhetherModifiedStagedOrUntracked) {
  for (const Words &step : {Words{"status"}, {"add", "-A"}, {"rm", "-q", "--cached", "layer.py"}}) {
    Scratch tree(Legacy);
    commitAll(tree.path());
    tree.write({{"layer.py", "old layer, and my work\n"}});
    git(tree.path(), step);
    Files before = tree.read();
    expectRefusal(runSample(tree), "'layer.py' has uncommitted changes");
    EXPECT_EQ(tree.read(), before);
  }
}

TEST(Dirty, FilesOfANestedRepositoryAreRefusedToo) {
  Scratch tree(Legacy);
  commitAll(tree.path("src"));
  tree.write({{"src/moved.c", "old, and my work\n"}});
  expectRefusal(runSample(tree), "'src/moved.c' has uncommitted changes");
}

TEST(Dirty, FilesArePortedOnRequestAndASecondRunNeedsNone) {
  Scratch repository({{"tree/fill.cu", Layer}});
  commitAll(repository.path());
  repository.write({{"tree/fill.cu", Layer + "// mine\n"}});
  expectRefusal(portPointwise(repository.path("tree"), {"apply"}), "'fill.cu' has uncommitted");
  EXPECT_EQ(portPointwise(repository.path("tree"), {"apply", "--allow-dirty"}).status, 0);
  EXPECT_THAT(repository.read()["tree/fill.cu"], HasSubstr("// mine"));
  EXPECT_EQ(portPointwise(repository.path("tree"), {"apply"}).out, "Nothing to port.\n");
}

TEST(Dirty, CheckRunsNothingThatTheRepositoryNames) {
  Scratch tree(Legacy), marks;
  tree.write({{".gitattributes", "* filter=own\n"}});
  commitAll(tree.path());
  for (const char *key : {"core.fsmonitor", "filter.own.clean"})
    git(tree.path(), {"config", key, "touch " + marks.path(key) + "; cat"});
  fs::last_write_time(tree.path("layer.py"),
                      fs::file_time_type::clock::now() + std::chrono::hours(1));
  Outcome outcome = runSample(tree);
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(marks.read(), Files());
}

TEST(Commit, MakesASeriesAndLeavesOtherWorkAlone) {
  Scratch tree(Legacy);
  fs::permissions(tree.path("src/moved.c"), fs::perms::owner_all);
  commitAll(tree.path());
  tree.write({{"notes.txt", "staged"}});
  git(tree.path(), {"add", "notes.txt"});
  Outcome outcome = runSample(tree, {"--commit"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_EQ(git(tree.path(), {"log", "--reverse", "--format=%s", "--name-status", "HEAD~5.."}),
            "Rename files for the port to ATen\n\nR100\tsrc/moved.c\tsrc/moved.cpp\n"
            "Add the headers that the port to ATen uses\n\nA\tsrc/aten_compat/detail/added.h\n"
            "Port the C++ and CUDA from THC to ATen\n\nM\tsrc/edited.cu\nM\tsrc/moved.cpp\n"
            "Update the build for ATen\n\nD\tmake.sh\nM\tsetup.py\n"
            "Update the Python for ATen\n\nM\tlayer.py\n");
  EXPECT_THAT(git(tree.path(), {"log", "-1", "HEAD~2"}), HasSubstr("src/moved.c:1: look here"));
  EXPECT_EQ(git(tree.path(), {"status", "--porcelain"}), "M  notes.txt\n");
  EXPECT_EQ(fs::status(tree.path("src/moved.cpp")).permissions(), fs::perms::owner_all);
}

TEST(Commit, WorksInASubfolderWithAnyName) {
  const std::string folder = "a \"b\" $(c) *", file = folder + "/'\xE9\n.cu";
  Scratch repository({{file, Layer}});
  commitAll(repository.path());
  Outcome outcome = portPointwise(repository.path(folder), {"apply", "--commit"});
  ASSERT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(git(repository.path(), {"show", "HEAD:" + file}), HasSubstr("tensoriter::apply"));
  EXPECT_EQ(git(repository.path(), {"status", "--porcelain"}), "");
}

TEST(Commit, WritesNothingIfGitCannotCommit) {
  Scratch tree(Legacy);
  expectRefusal(runSample(tree, {"--commit"}), "not in a git repository");
  commitAll(tree.path());
  expectRefusal(runSample(tree, {"--commit"}, {"GIT_AUTHOR_NAME="}), "user.name");
  tree.write({{".git/HEAD.lock", ""}});
  expectRefusal(runSample(tree, {"--commit"}), "cannot move HEAD");
  EXPECT_EQ(tree.read(), Legacy);
}

TEST(Outside, IsNotWrittenThroughALink) {
  Scratch tree(Legacy), outside({{"shared.cu", "old edited\n"}});
  fs::create_directory_symlink(outside.path(), tree.path("src/aten_compat"));
  expectRefusal(runSample(tree), "symbolic link");
  fs::remove(tree.path("src/aten_compat"));

  fs::remove(tree.path("src/edited.cu"));
  fs::create_hard_link(outside.path("shared.cu"), tree.path("src/edited.cu"));
  EXPECT_EQ(runSample(tree).status, 0);
  EXPECT_EQ(tree.read(), Ported);
  EXPECT_EQ(outside.read(), (Files{{"shared.cu", "old edited\n"}}));
}

TEST(Outside, IsNotReachedByAJournalThatCameWithTheTree) {
  Scratch scratch({{"tree/a.h", ""}, {"precious", "text"}});
  llvm::cantFail(
      Journal{.root = scratch.path("tree"), .steps = {{"../precious", "", Journal::digest("text")}}}
          .save());
  expectRefusal(runTool({"apply", "tree"}, scratch.path()), "is damaged");
  EXPECT_EQ(scratch.read()["precious"], "text");
}

TEST(NewFile, DoesNotReplaceOneThatIsThere) {
  Scratch tree(Legacy);
  tree.write({{"src/moved.cpp", "mine"}});
  Files before = tree.read();
  expectRefusal(runSample(tree), "moved.cpp' is in the way");
  EXPECT_EQ(tree.read(), before);
}

TEST(Out, CopiesLinksAndPassesOverPipes) {
  Scratch tree(Legacy), out;
  fs::create_symlink("notes.txt", tree.path("link"));
  ASSERT_EQ(mkfifo(tree.path("pipe").c_str(), 0600), 0);
  EXPECT_EQ(runSample(tree, {"--out", out.path("copy")}).status, 0);
  EXPECT_EQ(fs::read_symlink(out.path("copy/link")), "notes.txt");
}

// The tool runs Python after it has read the tree, which makes this one a well-timed editor.
TEST(Change, WhileTheToolRunsIsNoticed) {
  Scratch tree({{"fill.cu", Layer}, {"other.h", "int a;\n"}, {"setup.py", "# nvcc\n"}});
  Scratch bin({{"python", "#!/bin/sh\necho 'int b;' >>other.h\nexit 1\n"}});
  fs::permissions(bin.path("python"), fs::perms::owner_all);
  expectRefusal(
      portPointwise(tree.path(), {"apply"}, {"PATH=" + bin.path() + ":" + std::getenv("PATH")}),
      "other.h' changed during the port");
  EXPECT_EQ(tree.read()["fill.cu"], Layer);
}

} // namespace
} // namespace thcm::test
