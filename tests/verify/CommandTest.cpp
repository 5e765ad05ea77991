// Where the two sides come from, --emit, and bad input.
#include "tests/verify/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace thcm::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char *Negate = R"(#include <THC/THC.h>
void negate(THCState *state, THCudaTensor *x) { THCudaTensor_neg(state, x, x); }
)";

TEST(Verify, TakesTheLegacySideFromGit) {
  const Scratch repository(Files{{"lib/negate.cu", Negate}}), temporary;
  for (const Words &command : {Words{"git", "init", "-q"}, Words{"git", "add", "."},
                               Words{"git", "-c", "user.name=A", "-c", "user.email=a@example.org",
                                     "commit", "-qm", "Legacy"}})
    ASSERT_EQ(run(command, repository.path()).status, 0);
  ASSERT_EQ(runTool({"apply", repository.path("lib"), "--rules", "pointwise"}).status, 0);
  const Files ported = repository.read();

  const Report report =
      Report::of({repository.path("lib"), "--base", "HEAD", "--device", "cpu"}, temporary);
  EXPECT_EQ(report.status, 0);
  EXPECT_THAT(report.sites(), ElementsAre(StartsWith("verified")));
  EXPECT_EQ(repository.read(), ported);

  const Outcome unknown = runTool({"verify", repository.path("lib"), "--base", "--output=x"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("git has no revision '--output=x'"));
}

TEST(Verify, AnEmittedHarnessRunsElsewhereWithOddNamesKeptAsText) {
  const std::string odd = "a \"b\" $(touch planted) `touch planted`";
  const Scratch out;
  {
    const Scratch tree(
        Files{{odd + "/" + odd + ".cu",
               std::string("#include <gate.h>\n#if OPEN == 2\n") + Negate + "#endif\n"},
              {odd + "/include dir/gate.h", "#define OPEN (GIVEN + 1)\n"}});
    const Outcome emitted = runTool(
        {"verify", tree.path(), "-DGIVEN=1", "--device", "cpu", "--emit", out.path("first")});
    ASSERT_EQ(emitted.status, 0) << emitted;
  }
  EXPECT_FALSE(llvm::sys::fs::exists(out.path("first/build")));
  ASSERT_FALSE(llvm::sys::fs::rename(out.path("first"), out.path("moved here")));

  const Outcome unbuilt = run({"CXX=absent-compiler", "sh", "moved here/run.sh"}, out.path());
  EXPECT_EQ(unbuilt.status, 2);
  EXPECT_THAT(unbuilt.err, ContainsRegex("does not build \\(.*absent-compiler"));

  const Outcome ran = run({"sh", "moved here/run.sh"}, out.path());
  EXPECT_EQ(ran.status, 0) << ran;
  EXPECT_THAT(ran.out, HasSubstr("[  PASSED  ] 1 test."));
  EXPECT_THAT(ran.out, HasSubstr(odd + ".cu:4:49: verified"));
  EXPECT_THAT(ran.out, HasSubstr("0 different; 1 of 1 site exercised (100%) on the CPU"));
  const Files left = out.read("moved here");
  EXPECT_THAT(Report(left.at("verdict.json"), ran.status).sites(),
              ElementsAre(StartsWith("verified")));
  EXPECT_FALSE(left.contains("planted"));
}

TEST(Verify, MinCoverageSetsTheShareOfSitesThatMustBeReached) {
  const auto function = [](const std::string &head, int sites) {
    const std::vector<std::string> lines(sites, "  THCudaTensor_neg(state, x, x);\n");
    return head + "(THCState *state, THCudaTensor *x) {\n" + llvm::join(lines, "") + "}\n";
  };
  const Scratch out,
      tree(Files{{"negate.cu", "#include <THC/THC.h>\n" + function("void negate", 32) +
                                   function("static void unused", 8)}});
  const auto verify = [&](Words args) {
    args.insert(args.begin(), {"verify", tree.path(), "--rules=pointwise", "--device=cpu"});
    return runTool(args, out.path());
  };

  const Outcome enough = verify({"--min-coverage=80", "--junit=r.xml"});
  EXPECT_EQ(enough.status, 0) << enough;
  EXPECT_THAT(enough.out, ContainsRegex("negate.cu:44:3: not exercised[^\n]*\n"
                                        "--verbose shows 4 more lines\n"
                                        "equivalent: [^\n]* 32 of 40 sites exercised \\(80%\\)"));
  EXPECT_THAT(out.read().at("r.xml"),
              HasSubstr(R"(tests="41" failures="0" errors="0" skipped="8")"));

  const Outcome byDefault = verify({"--format=json", "--report=r.json"});
  EXPECT_EQ(byDefault.status, 3);
  EXPECT_THAT(byDefault.err, ContainsRegex("^incomplete: .*\\(80%\\).* less than the 100%"));
}

TEST(Verify, APortMayMoveAFunctionToAnotherFile) {
  const Scratch legacy(Files{{"negate.cpp", Negate}}), renamed(Files{{"negate.cu", Negate}});
  const Scratch port(portedFiles(renamed.path())), temporary;
  const Report report = Report::of({legacy.path(), port.path(), "--device", "cpu"}, temporary);
  EXPECT_EQ(report.status, 0);
  EXPECT_THAT(report.sites(), ElementsAre(StartsWith("verified")));
}

TEST(Verify, EmitsOnlyIntoAnEmptyFolder) {
  const Scratch tree(Files{{"negate.cu", Negate}});
  const Outcome outcome = runTool({"verify", tree.path(), "--emit", tree.path()});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("is not an empty folder"));
  EXPECT_EQ(tree.read(), (Files{{"negate.cu", Negate}}));
}

TEST(Verify, AMissingTreeIsAnError) {
  const Scratch tree(Files{{"negate.cu", Negate}});
  for (const Words &args :
       {Words{"verify", tree.path("absent")}, Words{"verify", tree.path(), tree.path("absent")}}) {
    const Outcome outcome = runTool(args);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("cannot open"));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST(Verify, WithNoGpuItSaysSo) {
  const Scratch tree(Files{{"negate.cu", Negate}});
  const Outcome outcome = runTool({"verify", tree.path()}, ".", {"CUDA_VISIBLE_DEVICES=-1"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, HasSubstr("there is no GPU; use --device cpu"));
}

TEST(Verify, ComparingNothingIsNeverEquivalent) {
  const Scratch tree(Files{{"plain.cu", "__global__ void nothing() {}\n"}});
  const Outcome outcome = runTool({"verify", tree.path(), "--device", "cpu"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, HasSubstr("no pointwise site"));
}

TEST(Verify, ATreeThatHoldsThcIsNotExercised) {
  const Scratch tree(Files{{"THCGeneral.h",
                            "struct THCState;\nstruct THCudaTensor;\n"
                            "void THCudaTensor_neg(THCState *, THCudaTensor *, THCudaTensor *);\n"},
                           {"use.cu", "#include \"THCGeneral.h\"\nvoid use(THCState *s, "
                                      "THCudaTensor *x) { THCudaTensor_neg(s, x, x); }\n"}});
  const Scratch ported(tree.read());
  ported.write({{"more.h", "int more();\n"}});
  const Outcome outcome = runTool({"verify", tree.path(), ported.path(), "--device", "cpu"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, HasSubstr("not exercised: the tree holds its own THC"));
}

TEST(Verify, ASiteThatWasNotPortedIsNotVerified) {
  const Scratch tree(Files{{"host.cpp", Negate}}), temporary;
  const Report report = Report::of({tree.path(), "--device", "cpu"}, temporary);
  EXPECT_EQ(report.status, 3);
  EXPECT_THAT(report.sites(), ElementsAre(StartsWith("not exercised: it is not ported")));
}

} // namespace
} // namespace thcm::test
