// What a port leaves out: by the configuration, by comments, and because git ignores it.
#include "tests/safety/Trees.h"

#include "llvm/Support/JSON.h"

namespace thcm::test {
namespace {

const std::string Use = "int a = THCRandom_seed();\n", Config = ".thc-migrate.yaml";

/// The places of the findings, as "file:line".
Words places(const Outcome &scan) {
  Words found;
  for (llvm::StringRef rest = scan.out; !rest.empty(); rest = rest.split('\n').second)
    if (llvm::StringRef line = rest.split('\n').first; line.ends_with("]"))
      found.push_back(line.split(": ").first.rsplit(':').first.str());
  return found;
}

TEST(Ignored, FilesAreSkippedUnlessTheBuildUsesThem) {
  Scratch tree({{".gitignore", "build/\ngen/\nconfig.h\n"},
                {"setup.py", "import glob\nfrom torch.utils.cpp_extension import CUDAExtension\n"
                             "CUDAExtension('a', ['a.cu'] + glob.glob('gen/*.cu'))\n"},
                {"a.cu", "#include \"config.h\"\n#include <b.h>\n#include <THC/THC.h>\n"},
                {"include/b.h", Use},
                {"config.h", "#include \"gen/deep.h\"\n" + Use},
                {"gen/deep.h", Use},
                {"gen/kernel.cu", Use},
                {"build/a.cu", Use},
                {"build/b.h", Use},
                {"build/THC/THC.h", Use}});
  commitAll(tree.path());
  Outcome scan = quickScan(tree.path(), {"--rules", "census"});
  EXPECT_EQ(places(scan),
            (Words{"config.h:2", "gen/deep.h:1", "gen/kernel.cu:1", "include/b.h:1"}));
  EXPECT_THAT(scan.err,
              HasSubstr("git ignores and the build does not name: 'build/THC/THC.h' and 2"));
}

TEST(Ignored, FilesAreListedInAJsonReportThatStaysAloneOnStderr) {
  Scratch tree({{".gitignore", "old.cu\n"}, {"old.cu", Use}});
  commitAll(tree.path());
  auto report = llvm::json::parse(runTool({"diff", ".", "--format=json"}, tree.path()).err);
  ASSERT_TRUE(static_cast<bool>(report)) << toString(report.takeError());
  llvm::json::Value expected = llvm::json::Object{{"file", "old.cu"}, {"why", "git ignores it"}};
  EXPECT_EQ(*report->getAsObject()->getArray("skipped_files"), llvm::json::Array{expected});
}

TEST(Ignored, TreeIsPortedAllTheSame) {
  Scratch repository({{".gitignore", "build/\n"}});
  commitAll(repository.path());
  repository.write(Legacy, "build/tree");
  EXPECT_EQ(run({THCM_APPLY_SAMPLE}, repository.path("build/tree")).status, 0);
  EXPECT_EQ(repository.read("build/tree"), Ported);
}

TEST(Config, ExcludesFilesEvenIfTheyAreIncluded) {
  Scratch tree({{Config, "version: 1\nexclude: [third_party/, '*_old.cu', /top.cu, src/gen/*.h]\n"},
                {"a.cu", "#include <lib.h>\n" + Use},
                {"top.cu", Use},
                {"src/top.cu", Use},
                {"src/a_old.cu", Use},
                {"src/gen/a.h", Use},
                {"src/third_party/lib.h", Use}});
  EXPECT_EQ(places(quickScan(tree.path())), (Words{"a.cu:2", "src/top.cu:1"}));
}

TEST(Config, GivesFlagsAndRulesThatTheCommandLineOverrides) {
  Scratch scratch(
      {{"tree/" + Config, "\xEF\xBB\xBF# caf\xE9\r\ninclude-paths:\r\n  - ../headers\r\n"
                          "defines: [LEVEL=2]\r\nrules: pointwise\r\nera: 2016"},
       {"headers/level.h", "static_assert(LEVEL == 2, \"\");\n"},
       {"tree/fill.cu", "#include <level.h>\n" + Layer},
       {"tree/seed.h", Use}});
  Outcome diff = runTool({"diff", "tree"}, scratch.path());
  EXPECT_EQ(diff.status, 0) << diff;
  EXPECT_THAT(diff.out, HasSubstr("+  tensoriter::apply"));
  EXPECT_THAT(places(quickScan(scratch.path("tree"), {"--rules", "census"})),
              testing::Contains("seed.h:1"));
}

TEST(Config, OfAReleaseIsStillRead) {
  for (const char *name : {"format-1.yaml", "format-1-more-rules.yaml"}) {
    Scratch tree({{Config, readTree(THCM_SOURCE_DIR "/fixtures/released").at(name)},
                  {"a.cu", Use},
                  {"a_old.cu", Use}});
    Outcome scan = quickScan(tree.path());
    EXPECT_EQ(places(scan), Words{"a.cu:1"}) << name << scan;
  }
}

TEST(Config, MistakesAreNamedWithTheirLine) {
  for (const auto &[text, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"era: 2017\nexcludes: [a]",
            "yaml:2: no key is called 'excludes'; did you mean 'exclude'?"},
           {"skip-rules: [pointwse]",
            "yaml:1: no rule or family is called 'pointwse'; did you mean 'pointwise'?"},
           {"new: 1\nversion: 2", "yaml:2: this thc-migrate reads version 1"},
           {"era: soon", "takes a year"},
           {"exclude: [*.cu]", "quote one that starts with '*'"},
           {"exclude: ['[a']", "is not a pattern"},
           {"rules: cwrap\nrules: build", "yaml:2: 'rules' is given twice"},
           {"- exclude", "keys with values"},
           {"exclude: [a\n", "it is not YAML"},
           {std::string("\xFF\xFEv\0", 4), "UTF-16"}})
    expectRefusal(quickScan(Scratch({{Config, text}}).path()), cause);
  EXPECT_EQ(quickScan(Scratch({{Config, "# nothing yet\n"}}).path()).status, 0);
}

TEST(Comments, SuppressALineOrARegion) {
  Scratch tree({{"a.cu", "int a = THCA_f(); // thc-migrate: ignore\n"
                         "/* thc-migrate: ignore-next-line(census/unported) */\n"
                         "int b = THCB_f();\n"
                         "int c = THCC_f(); // thc-migrate: ignore(memory, build)\n"
                         "// thc-migrate: ignore-begin(census) until the sampler is rewritten\n"
                         "int d = THCD_f();\n"
                         "// thc-migrate: ignore-end\n"
                         "int e = THCE_f(\"// thc-migrate: ignore\");\n"}});
  Outcome scan = quickScan(tree.path());
  EXPECT_EQ(places(scan), (Words{"a.cu:4", "a.cu:8"}));
  EXPECT_THAT(scan.err, HasSubstr("3 suppressed findings"));
}

TEST(Comments, KeepTheirCodeFromBeingPorted) {
  const std::string kept = "void other(THCState *state, THCudaTensor *t) {\n"
                           "  THC_pointwiseApply1(state, t, One()); // thc-migrate: ignore\n}\n";
  Scratch tree({{"fill.cu", Layer + kept}});
  EXPECT_EQ(portPointwise(tree.path(), {"apply"}).status, 0);
  EXPECT_THAT(tree.read()["fill.cu"],
              testing::AllOf(HasSubstr("tensoriter::apply"), testing::EndsWith(kept)));
}

TEST(Comments, MistakesAreNamedWithTheirLine) {
  for (const auto &[text, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"ignore(pointwse)", "did you mean 'pointwise'?"},
           {"ignore-nextline", "did you mean 'ignore-next-line'?"},
           {"ignore(build", "has no ')'"},
           {"ignore-begin", "setup.py:2: this ignore-begin has no ignore-end"},
           {"ignore-end", "has no ignore-begin"}})
    expectRefusal(quickScan(Scratch({{"setup.py", "\n# thc-migrate: " + text}}).path()), cause);
}

} // namespace
} // namespace thcm::test
