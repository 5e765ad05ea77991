// Files that no compiler should be given, and names that no shell or terminal should be.
#include "tests/safety/Trees.h"

#include "llvm/Support/JSON.h"

#include <sys/stat.h>

namespace thcm::test {
namespace {

TEST(Clang, ThatCrashesOrHangsCostsOneFile) {
  Scratch tree({{"good.cu", Layer},
                {"crash.cu", "#pragma clang __debug crash\n" + Layer},
                {"hang.cu", "#include \"pipe\"\n" + Layer}});
  ASSERT_EQ(mkfifo(tree.path("pipe").c_str(), 0600), 0);
  Scratch reports;
  Outcome apply =
      portPointwise(tree.path(), {"apply", "-j3", "--timeout=10", "--report", reports.path("r")});
  EXPECT_EQ(apply.status, 1) << apply;
  EXPECT_THAT(reports.read()["r"], HasSubstr("crash.cu:1:1: manual: Clang crashed"));
  EXPECT_THAT(reports.read()["r"], HasSubstr("hang.cu:1:1: manual: Clang took more than 10 s"));
  Files after = tree.read();
  EXPECT_THAT(after["good.cu"], HasSubstr("tensoriter::apply"));
  EXPECT_TRUE(after["crash.cu"].ends_with(Layer) && after["hang.cu"].ends_with(Layer));
}

TEST(Limits, GiveEachFilePastThemAFindingThatNamesTheCause) {
  std::string groups, twins;
  for (int i = 0; i < 2000; ++i) {
    groups += "#if A\n";
    twins += "#if A\nvoid f(int) {\n#else\nvoid f() {\n#endif\n}\n";
  }
  Scratch tree({{"huge.cu", ""},
                {"brackets.cu", "\nint x = " + std::string(100000, '(')},
                {"groups.h", groups},
                {"twins.h", twins},
                {"binary.c", std::string("\177ELF\0", 5)},
                {"CMakeLists.txt", std::string("\xFF\xFEp\0", 4)},
                {"Makefile", "# Builds it.\rall:\r\tnvcc -arch=sm_35 a.cu\r"},
                {"installer.sh", std::string("#!/bin/sh\n\0", 11)}});
  fs::resize_file(tree.path("huge.cu"), uintmax_t{1} << 36);
  Outcome scan = runTool({"scan", "."}, tree.path());
  EXPECT_EQ(scan.status, 1) << scan;
  for (const char *line : {"huge.cu:1:1: manual: this file's size is past the limit of 32 MiB",
                           "brackets.cu:1:1: manual: the nesting on line 2 is past the limit",
                           "groups.h:1:1: manual: the nesting on line 1025 is past the limit",
                           "binary.c:1:1: manual: this file holds zero bytes, so it is binary",
                           "CMakeLists.txt:1:1: manual: this file is UTF-16",
                           "Makefile:1:1: manual: this file's lines end in CR alone", "6 findings"})
    EXPECT_THAT(scan.out, HasSubstr(line));
  EXPECT_THAT(scan.err, HasSubstr("skipped 'installer.sh': this file holds zero bytes"));
}

TEST(Nonsense, ThatAFuzzerFoundIsScannedWithoutACrash) {
  Scratch tree({{"a.cu", "#include <THC/THC.h>\nTHCudaTensor *t;\n"
                         "int x = THCudaTensor_checkGPU(__VA_ARGS__);\n"}});
  EXPECT_EQ(quickScan(tree.path()).status, 1);
}

TEST(Nonsense, ACallThatLacksItsSizesIsNotPorted) {
  Scratch tree({{"a.c", "#include <TH/TH.h>\n"
                        "void f(THFloatTensor *t) { THFloatTensor_resize1d(t); }\n"},
                {"build.py", "from torch.utils.ffi import create_extension\n"}});
  EXPECT_THAT(quickScan(tree.path()).out,
              HasSubstr("no ATen call is known to match THFloatTensor_resize1d with 1 arguments"));
}

TEST(Nonsense, AFileThatEndsInsideAFunctionIsScannedWithoutACrash) {
  for (std::string rest : {"", "\n#endif"}) {
    Scratch tree({{"a.c", "#include <THC/THC.h>\nvoid f(THCudaTensor *t) {" + rest},
                  {"build.py", "from torch.utils.ffi import create_extension\n"}});
    EXPECT_THAT(quickScan(tree.path(), {"--verbose"}).out, HasSubstr("a.c:2:")) << rest;
  }
}

TEST(Nonsense, AGenericFileThatEndsInsideAStructStaysGeneric) {
  for (std::string rest : {"", " }"}) {
    Scratch tree({{"a.c", "#include <TH/TH.h>\n#include \"generic/b.c\"\n"
                          "#include <TH/THGenerateFloatTypes.h>\n"},
                  {"generic/b.c", "#ifndef TH_GENERIC_FILE\n"
                                  "#define TH_GENERIC_FILE \"generic/b.c\"\n#else\n#endif\n"
                                  "typedef struct { real x;" +
                                      rest}});
    EXPECT_THAT(quickScan(tree.path(), {"--verbose"}).out, HasSubstr("generic/b.c stays generic"))
        << rest;
  }
}

TEST(Nonsense, AVariadicFunctionThatLacksArgumentsIsNotPorted) {
  for (std::string body : {"va_start(); va_arg(v, THCudaTensor *);", "va_start(v); va_arg(v);"}) {
    Scratch tree({{"a.c", "#include <THC/THC.h>\nvoid f(THCudaTensor *t, ...) { " + body + " }\n"},
                  {"build.py", "from torch.utils.ffi import create_extension\n"}});
    EXPECT_THAT(quickScan(tree.path()).out,
                testing::AllOf(HasSubstr("a.c:2:"), testing::Not(HasSubstr("generic/variadic"))));
  }
}

TEST(Nonsense, ANumericsCallWithTooManyArgumentsIsNotPorted) {
  Scratch tree({{"a.cu", "#include <THC/THC.h>\nint x = THCNumerics<int>::add(1, 2, 3);\n"}});
  EXPECT_THAT(quickScan(tree.path()).out, HasSubstr("took no more than two arguments"));
}

TEST(Links, ThatAreNotFollowedAreNamedWithTheCause) {
  Scratch tree({{"src/a.h", ""}}), outside({{"b.cu", Layer}});
  fs::create_symlink("self.cu", tree.path("self.cu"));
  fs::create_symlink("..", tree.path("src/up"));
  fs::create_symlink("missing", tree.path("lost.h"));
  fs::create_symlink(outside.path("b.cu"), tree.path("b.cu"));
  ASSERT_EQ(mkfifo(tree.path("pipe.cu").c_str(), 0600), 0);
  Outcome apply = runTool({"apply", "."}, tree.path());
  EXPECT_EQ(apply.status, 0);
  EXPECT_EQ(apply.err,
            "thc-migrate: note: skipped 'b.cu': it is a symbolic link that leads out of the tree\n"
            "thc-migrate: note: skipped 'lost.h': it is a symbolic link that leads nowhere\n"
            "thc-migrate: note: skipped 'pipe.cu': it is not a regular file\n"
            "thc-migrate: note: skipped 'self.cu': it is a symbolic link that makes a loop\n"
            "thc-migrate: note: skipped 'src/up': it is a symbolic link that makes a loop\n");
  EXPECT_EQ(outside.read()["b.cu"], Layer);
}

TEST(Text, OfTheTreeStaysTextInReports) {
  const std::string name = "\"$(touch x)\" <script> \033[2J.cu";
  Scratch tree({{name, "int a = THCRandom_seed(\"</script>\033[2J\");\n"}});
  fs::create_symlink("nowhere", tree.path("\033[2J.h"));
  Outcome text = quickScan(tree.path());
  EXPECT_THAT(text.out, HasSubstr("\"$(touch x)\" <script>"));
  EXPECT_THAT(text.out + text.err, Not(HasSubstr("\033")));
  auto report = llvm::cantFail(llvm::json::parse(quickScan(tree.path(), {"--format=json"}).out));
  EXPECT_EQ(report.getAsObject()->getArray("findings")->front().getAsObject()->getString("file"),
            name);
}

TEST(Colour, IsOnlyForATerminalThatWantsIt) {
  Scratch tree({{"fill.cu", Layer}});
  auto onTerminal = [&](const std::string &variable) {
    return run({"TERM=xterm", variable, std::string("TOOL=") + THCM_PROGRAM, "script", "-qc",
                "\"$TOOL\" scan --quick .", "/dev/null"},
               tree.path())
        .out;
  };
  EXPECT_THAT(onTerminal("NO_COLOR="), HasSubstr("\033["));
  EXPECT_THAT(onTerminal("NO_COLOR=1"),
              testing::AllOf(HasSubstr("fill.cu"), Not(HasSubstr("\033"))));
  EXPECT_THAT(runTool({"scan", "--quick", "."}, tree.path(), {"TERM=xterm"}).out,
              Not(HasSubstr("\033")));
}

} // namespace
} // namespace thcm::test
