// How the plan lays edits out, and what it clears away after them.
#include "tool/plan/Layout.h"
#include "matchers/core/Edits.h"
#include "tests/support/InMemory.h"

#include <gmock/gmock.h>

#include <random>

namespace thcm::test {
namespace {

/// `text` with each `old` replaced by `now`, and then laid out.
std::string laidOut(const std::string &name, const std::string &text, StringRef old, StringRef now,
                    const Files &others = {}) {
  const Scratch folder(others);
  const Tree tree(folder.path(), {std::make_shared<SourceFile>(name, text, *languageOf(name))});
  std::vector<Edit> edits;
  for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + 1))
    edits.push_back(
        {name, {static_cast<unsigned>(at), static_cast<unsigned>(at + old.size())}, now.str()});
  Plan plan{{name, changeOf(&tree.file(name), edits)}};
  layOut(tree, plan);
  return plan.at(name).after;
}

TEST(Layout, ArgumentsStayUnderTheFirstOne) {
  EXPECT_EQ(laidOut("a.cpp", "  old(a,\n      g(b,\n        c),\n    d);\n", "old", "newer"),
            "  newer(a,\n        g(b,\n          c),\n    d);\n");
}

TEST(Layout, AStatementIsBrokenOnlyIfItOutgrowsTheFile) {
  const std::string name(60, 'f'), argument(50, 'a');
  const std::string code = "void f() {\r\n  old(" + argument + ");\r\n}\r\n";
  EXPECT_EQ(laidOut("a.cpp", code, "old", name),
            "void f() {\r\n  " + name + "(\r\n      " + argument + ");\r\n}\r\n");
  EXPECT_THAT(laidOut("a.cpp", code + "//" + std::string(120, '-'), "old", name),
              testing::HasSubstr(name + "(" + argument));
}

TEST(Layout, AClangFormatFileRulesTheEditedLinesAlone) {
  EXPECT_EQ(laidOut("src/a.cpp", "int  a=1;\nint b=old(1,2);\n", "old", "g",
                    {{".clang-format", "BasedOnStyle: LLVM\n"}}),
            "int  a=1;\nint b = g(1, 2);\n");
}

TEST(Layout, WhatAnEditEmptiesGoes) {
  EXPECT_EQ(laidOut("a.cpp", "// Licence\nold;\n\n// It links.\nold;\n\n// Both.\nold;\nint b;\n",
                    "old;\n", ""),
            "// Licence\n\n// Both.\nint b;\n");
  EXPECT_EQ(laidOut("a.cpp", "int a;\n\nold;\n\n\nint b;\n", "old;\n", ""), "int a;\n\n\nint b;\n");
  EXPECT_EQ(laidOut("CMakeLists.txt",
                    "a()\nif(X)\n  set(F \"${F} -old\")\nendif()\nset(G \"${G}\")\n", " -old", ""),
            "a()\nset(G \"${G}\")\n");
  EXPECT_EQ(laidOut("setup.py", "f(a, extra_cflags=['old'], b=[])\nextra_cflags = ['old']\n",
                    "'old'", ""),
            "f(a, b=[])\nextra_cflags = []\n");
}

TEST(Layout, TwoRoundsOfEditsComposeToOne) {
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed)
  auto editsOf = [&](size_t size) {
    std::vector<Edit> edits;
    for (unsigned at = random() % 4, end = 0; (end = at + random() % 3) <= size;
         at = end + 1 + random() % 4)
      edits.push_back(
          {"a.sh", {at, end}, std::string(random() % 3, static_cast<char>('A' + random() % 26))});
    return edits;
  };
  const SourceFile file("a.sh", "abcdefghijklmnopqrstuvwxyz", Language::Shell);
  for (int round = 0; round < 500; ++round) {
    const FileChange first = changeOf(&file, editsOf(file.text.size()));
    const FileChange both = refined(first, editsOf(first.after.size()));
    ASSERT_EQ(editedText(file.text, {0, 26}, both.edits), both.after);
  }
}

} // namespace
} // namespace thcm::test
