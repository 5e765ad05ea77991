#include "tool/verify/extension/Probes.h"

#include <gmock/gmock.h>

namespace thcm::verification {
namespace {

Tree treeOf(const std::string &code) {
  return Tree("/tree", {std::make_shared<SourceFile>("a.cu", code, Language::Cuda)});
}

/// `code` with probes for a finding at each `OLD`, and with `@` for a probe's name.
std::string probed(const std::string &code) {
  const Tree tree = treeOf(code);
  std::vector<Finding> findings;
  for (size_t at = code.find("OLD"); at != std::string::npos; at = code.find("OLD", at + 1)) {
    const auto offset = static_cast<unsigned>(at);
    findings.push_back({.rule = "x/y", .file = "a.cu", .range = {offset, offset + 3}});
  }
  const Probes probes = probesFor({.tree = treeOf(code), .findings = findings}, tree);
  std::string text = probes.plan.empty() ? code : probes.plan.at("a.cu").after;
  for (size_t at; (at = text.find("THCM_PROBE")) != std::string::npos;)
    text.replace(at, std::strlen("THCM_PROBE"), "@");
  return text;
}

TEST(Probes, GoBeforeTheInnermostStatement) {
  EXPECT_EQ(probed("void f() { a(); int x = OLD(OLD); }"),
            "void f() { a(); @(0); int x = OLD(OLD); }");
  EXPECT_EQ(
      probed("void f() { if (a) OLD(); else if (OLD) b(); }"),
      "void f() { if (a) if (@(0), 0) ; else OLD(); else if (@(1), 0) ; else if (OLD) b(); }");
  EXPECT_EQ(probed("void f() { D(t, [&] { OLD(); }); LOOP(i) { a(); } OLD; }"),
            "void f() { D(t, [&] { @(0); OLD(); }); LOOP(i) { a(); } @(1); OLD; }");
  EXPECT_EQ(probed("void f() { switch (a) { case 1: OLD(); } do b(); while (OLD); }"),
            "void f() { switch (a) { case 1: @(0); OLD(); } @(1); do b(); while (OLD); }");
  EXPECT_EQ(probed("void f() { g((long[]){OLD, 2}); }"), "void f() { @(0); g((long[]){OLD, 2}); }");
}

TEST(Probes, ASignatureIsReachedOnEntryAndADeclarationNever) {
  EXPECT_EQ(probed("struct S { OLD *p; int f(OLD *q) const { return 1; } }; OLD g();"),
            "struct S { OLD *p; int f(OLD *q) const {@(0);  return 1; } }; OLD g();");
}

TEST(Probes, AClassThatAMacroNamesIsNoFunction) {
  EXPECT_EQ(probed("struct P_(Sum) { OLD a; void f() { OLD(); } };"),
            "struct P_(Sum) { OLD a; void f() { @(0); OLD(); } };");
}

TEST(Probes, AMacroIsReachedWhereItIsUsed) {
  EXPECT_EQ(probed("#define A(x) OLD(x)\n#define B A(1)\nvoid f() { a(); B; }"),
            "#define A(x) OLD(x)\n#define B A(1)\nvoid f() { a(); @(0); B; }");
  EXPECT_EQ(probed("#define F(T) void f(T t) { OLD(t); }\nF(int)"),
            "#define F(T) void f(T t) { @(0); OLD(t); }\nF(int)");
}

TEST(Probes, APragmaKeepsItsLoop) {
  EXPECT_EQ(probed("void f() { a();\n#pragma omp for\nfor (;OLD;) b(); }"),
            "void f() { @(0); a();\n#pragma omp for\nfor (;OLD;) b(); }");
}

TEST(Probes, AnotherPortsEditsAreItsChangedAndAddedStatements) {
  const Probes probes = probesFor({.tree = treeOf("void f() {\na();\nb();\nc();\nd();\n}")},
                                  treeOf("void f() { a (); B(); c(); sync(); d(); }"));
  std::vector<int64_t> lines;
  for (const llvm::json::Value &edit : probes.edits)
    lines.push_back(*edit.getAsObject()->getInteger("line"));
  EXPECT_THAT(lines, testing::ElementsAre(3, 5));
}

} // namespace
} // namespace thcm::verification
