// Kills `apply`, or fails one of its system calls, at every call that touches a file.
#include "tests/safety/Trees.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <future>

namespace thcm::test {
namespace {

const Words Writes = {"write", "fsync", "fchmod", "mkdir", "rename", "unlink", "rmdir"};
const std::string Kill = "signal=KILL", FullDisk = "error=ENOSPC";

/// Makes a fault at one use of one system call.
class Injector {
public:
  Injector(const std::string &call, const std::string &fault, int index)
      : words{"strace",
              "-o",
              log.path("log"),
              "-e",
              "trace=" + call,
              "-e",
              "inject=" + call + ":" + fault + ":when=" + std::to_string(index)} {}

  const Words &prefix() const { return words; }
  bool struck() const {
    std::string trace = log.read()["log"];
    return trace.find("(INJECTED)") != std::string::npos || trace.ends_with("SIGKILL +++\n");
  }

private:
  Scratch log;
  Words words;
};

/// Runs `trial` for each use of each of `calls`, and returns how many there were.
int sweep(const Words &calls, const std::string &fault,
          llvm::function_ref<void(const Injector &)> trial) {
  int count = 0;
  for (const std::string &call : calls)
    for (int index = 1; !testing::Test::HasFailure(); ++index, ++count) {
      SCOPED_TRACE(testing::Message() << fault << " at " << call << " " << index);
      Injector injector(call, fault, index);
      trial(injector);
      if (!injector.struck())
        break;
    }
  return count;
}

void expectWholeFiles(const Files &now) {
  for (const auto &[path, text] : now)
    if (path.find(".thc-migrate-") == std::string::npos)
      EXPECT_TRUE((Legacy.contains(path) && Legacy.at(path) == text) ||
                  (Ported.contains(path) && Ported.at(path) == text))
          << path << " is half written: " << text;
}

void expectLegacy(const Scratch &tree) {
  EXPECT_EQ(tree.read(), Legacy);
  EXPECT_FALSE(fs::exists(tree.path("src/aten_compat")));
}

void expectRecovers(const Scratch &tree) {
  expectWholeFiles(tree.read());
  EXPECT_EQ(runSample(tree, {"--recover"}).status, 0);
  if (tree.read() != Ported)
    expectLegacy(tree);
}

Words withOpen(Words calls) {
  calls.emplace_back("openat");
  return calls;
}

TEST(Kill, AtAnyMomentLeavesWholeFilesAndTheNextRunFinishes) {
  int trials = sweep(withOpen(Writes), Kill, [](const Injector &fault) {
    Scratch tree(Legacy);
    runSample(tree, {}, fault.prefix());
    expectRecovers(tree);
    EXPECT_EQ(runSample(tree).status, 0);
    EXPECT_EQ(tree.read(), Ported);
  });
  EXPECT_GT(trials, 60);
}

TEST(Kill, DuringTheRecoveryIsRecoveredFromToo) {
  int trials = sweep(Writes, Kill, [](const Injector &fault) {
    Scratch tree(Legacy);
    runSample(tree, {}, Injector("rename", Kill, 5).prefix());
    runSample(tree, {"--recover"}, fault.prefix());
    expectRecovers(tree);
    expectLegacy(tree);
  });
  EXPECT_GT(trials, 8);
}

TEST(Kill, UnderCommitLeavesAllOfTheCommitsOrNone) {
  Scratch original(Legacy);
  commitAll(original.path());
  // Each step of git's starts with a fork.
  int trials = sweep({"clone3", "rename"}, Kill, [&](const Injector &fault) {
    Scratch tree, temporary;
    fs::copy(original.path(), tree.path(), fs::copy_options::recursive);
    Words prefix = fault.prefix();
    prefix.insert(prefix.begin(), "TMPDIR=" + temporary.path());
    runSample(tree, {"--commit"}, prefix);
    expectRecovers(tree);
    EXPECT_EQ(git(tree.path(), {"status", "--porcelain"}), "");
    EXPECT_EQ(git(tree.path(), {"rev-list", "--count", "HEAD"}),
              tree.read() == Ported ? "6\n" : "1\n");
  });
  EXPECT_GT(trials, 30);
}

TEST(Kill, UnderOutLeavesNoHalfCopy) {
  int trials = sweep({"mkdir", "sendfile", "rename"}, Kill, [](const Injector &fault) {
    Scratch tree(Legacy), out;
    runSample(tree, {"--out", out.path("copy")}, fault.prefix());
    if (!fs::exists(out.path("copy")))
      EXPECT_EQ(runSample(tree, {"--out", out.path("copy")}).status, 0);
    EXPECT_EQ(out.read("copy"), Ported);
    EXPECT_EQ(out.read().size(), Ported.size());
    expectLegacy(tree);
  });
  EXPECT_GT(trials, 10);
}

TEST(Kill, ThenAnEditIsNotLost) {
  Scratch tree(Legacy);
  runSample(tree, {}, Injector("rename", Kill, 3).prefix());
  ASSERT_EQ(tree.read()["layer.py"], Ported.at("layer.py"));
  tree.write({{"layer.py", "my own work"}, {"src/edited.cu", "more of it"}});
  Files before = tree.read();
  expectRefusal(runSample(tree), "layer.py' was edited after an interrupted apply");
  EXPECT_EQ(tree.read(), before);
}

TEST(Kill, OfAnEarlierReleaseIsRolledBack) {
  Scratch tree(readTree(THCM_SOURCE_DIR "/fixtures/released/journal-1"));
  ASSERT_EQ(tree.read()["layer.py"], Ported.at("layer.py"));
  EXPECT_EQ(runSample(tree, {"--recover"}).status, 0);
  expectLegacy(tree);
}

TEST(FullDisk, AtAnyMomentIsAnErrorThatWritesNothing) {
  int trials = sweep(Writes, FullDisk, [](const Injector &fault) {
    Scratch tree(Legacy);
    Outcome outcome = runSample(tree, {}, fault.prefix());
    if (outcome.status != 0) {
      expectRefusal(outcome, "No space left on device");
      expectLegacy(tree);
    }
    expectRecovers(tree);
    EXPECT_EQ(runSample(tree).status, 0);
    EXPECT_EQ(tree.read(), Ported);
  });
  EXPECT_GT(trials, 40);
}

TEST(FullDisk, ForTheReportOrThePatchIsAnErrorThatWritesNothing) {
  const Files files = {{"fill.cu", Layer}};
  Scratch tree(files);
  expectRefusal(portPointwise(tree.path(), {"apply", "--report", "/dev/full"}), "No space left");
  expectRefusal(portPointwise(tree.path(), {"diff"}, {"sh", "-c", "\"$@\" >/dev/full", "sh"}),
                "No space left");
  EXPECT_EQ(tree.read(), files);
}

TEST(Program, RecoversFromAKillAndTakesTurnsWithAnotherRun) {
  const Files files = {{"a.cu", Layer}, {"z.cu", Layer}};
  Scratch tree(files), expected(files);
  ASSERT_EQ(portPointwise(expected.path(), {"apply"}).status, 0);
  portPointwise(tree.path(), {"apply"}, Injector("rename", Kill, 3).prefix());
  ASSERT_NE(tree.read()["a.cu"], Layer);
  ASSERT_EQ(tree.read()["z.cu"], Layer);
  expectRefusal(quickScan(tree.path()), "an apply was interrupted");

  auto other = std::async([&] { return portPointwise(tree.path(), {"apply"}); });
  Outcome first = portPointwise(tree.path(), {"apply"}), second = other.get();
  EXPECT_EQ(first.status + second.status, 0) << first << second;
  EXPECT_THAT(first.err + second.err, HasSubstr("rolled back an apply that was interrupted"));
  EXPECT_THAT(first.out + second.out, HasSubstr("Nothing to port"));
  EXPECT_TRUE(tree.read() == expected.read());
}

TEST(Cache, IsRebuiltWhenDamagedEvenByTwoRunsAtOnce) {
  Scratch cache, tree({{"op.cpp", "#include <ATen/ATen.h>\nvoid f() { AT_CHECK(true); }\n"}});
  auto scan = [&] {
    return runTool({"scan", "."}, tree.path(), {"XDG_CACHE_HOME=" + cache.path()});
  };
  Outcome first = scan();
  ASSERT_EQ(first.status, 1) << first;
  const Files built = cache.read();
  auto [name, damaged] = *built.begin();
  damaged[damaged.size() / 2] ^= 1;
  cache.write({{name, damaged}, {name + "-1234.tmp", "left by a kill"}});

  auto other = std::async(scan);
  Outcome second = scan(), third = other.get();
  EXPECT_EQ(second.out, first.out);
  EXPECT_EQ(third.out, first.out);
  Files rebuilt = cache.read();
  EXPECT_TRUE(rebuilt[name] != damaged);
  EXPECT_EQ(rebuilt.size(), built.size());
}

} // namespace
} // namespace thcm::test
