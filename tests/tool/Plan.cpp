#include "tests/support/InMemory.h"
#include "tool/apply/Write.h"
#include "tool/output/Patch.h"
#include "tool/support/Workers.h"

#include <csignal>
#include <gmock/gmock.h>
#include <random>

namespace thcm::test {
namespace {

using testing::HasSubstr;

TEST(Plan, NestsInsertionsAtOneOffsetInAnyOrder) {
  SourceFile file("a.cu", "f(x)", Language::Cuda);
  Finding inner{.file = file.path}, outer = inner;
  inner.wrap({0, 1}, "<", ">");
  inner.wrap({1, 4}, "[", "]");
  outer.wrap({0, 4}, "{", "}");
  for (auto [first, second] : {std::pair{inner.edits, outer.edits}, {outer.edits, inner.edits}}) {
    llvm::append_range(first, second);
    EXPECT_EQ(changeOf(&file, first).after, "{<f>[(x)]}");
  }
}

TEST(Patch, OfRandomEditsAndMovesIsWhatApplyWrites) {
  std::mt19937 random(2015); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  auto text = [&](size_t most) {
    std::string bytes(random() % most, ' ');
    for (char &c : bytes)
      c = "ab\n\n\\-+\xE9"[random() % 8];
    return bytes;
  };
  Files before;
  for (int i = 0; i < 300; ++i)
    before["f " + std::to_string(i) + (i % 2 ? "\"\xE9.h" : ".h")] = text(120) + "z";
  Tree tree = treeOf(before);

  Plan plan;
  Files expected = before;
  for (const SourceFile &file : tree.files()) {
    std::vector<Edit> edits;
    // From the end, so that the model can apply each edit at its own offsets.
    for (auto end = static_cast<long>(file.text.size() - random() % 2); end >= 0;
         end -= 1 + static_cast<long>(random() % 40)) {
      long begin = std::max(0L, end - static_cast<long>(random() % 6));
      edits.push_back(
          {file.path, {static_cast<unsigned>(begin), static_cast<unsigned>(end)}, text(6)});
      expected[file.path].replace(begin, end - begin, edits.back().text);
      end = begin;
    }
    FileChange change = changeOf(&file, edits);
    ASSERT_EQ(change.after, expected[file.path]);
    if (random() % 4 == 0) {
      expected.erase(file.path);
      change.isDeleted = random() % 2;
      change.movedTo = change.isDeleted ? "" : "moved/" + file.path;
      if (!change.isDeleted)
        expected[change.movedTo] = change.after;
    }
    plan.emplace(file.path, change);
  }
  for (std::string made : {"", "new\n"}) {
    std::string path = "new/" + std::to_string(made.size());
    plan.emplace(path, changeOf(nullptr, {{path, {}, made}}));
    expected[path] = made;
  }
  std::string patch;
  llvm::raw_string_ostream stream(patch);
  printPatch(plan, stream);
  Scratch repository, written(before), patches({{"p", patch}});
  repository.write(before, "sub");
  ASSERT_EQ(run({"git", "init"}, repository.path()).status, 0);
  Outcome git =
      run({"git", "apply", "--whitespace=nowarn", patches.path("p")}, repository.path("sub"));
  ASSERT_EQ(git.status, 0) << git;
  EXPECT_EQ(repository.read("sub"), expected);

  llvm::cantFail(writePlan(plan, written.path()));
  EXPECT_EQ(written.read(), expected);
}

/// The first file, after `header` is needed at each `@`.
std::string withInclude(const Files &files, const std::string &header) {
  Tree tree = treeOf(files);
  Finding finding;
  for (const auto &[path, text] : files)
    for (size_t at = text.find('@'); at != std::string::npos; at = text.find('@', at + 1))
      finding.needs.push_back({{path, static_cast<unsigned>(at)}, header});
  return applied(tree, planFor(tree, {finding})).file(files.begin()->first).text;
}

TEST(Includes, GoWhereTheyWork) {
  auto place = [](const std::string &text) { return withInclude({{"a.cpp", text}}, "x"); };
  EXPECT_EQ(place("#include <a>\n@ @\n#include <b>\n"),
            "#include <a>\n#include <x>\n@ @\n#include <b>\n");
  EXPECT_EQ(place("// Licence\n@"), "// Licence\n#include <x>\n@");
  EXPECT_EQ(place("#pragma once\n@"), "#pragma once\n#include <x>\n@");
  EXPECT_EQ(place("#ifndef A\n#define A\n@\n#endif"),
            "#ifndef A\n#define A\n#include <x>\n@\n#endif");
  EXPECT_EQ(place("#include <a>\n#if B\n#include <b>\n#endif\n@"),
            "#include <a>\n#include <x>\n#if B\n#include <b>\n#endif\n@");
  EXPECT_EQ(place("#ifdef B\n#include <b>\n#endif\n#include <a>\n{\n#if defined(B)\n@\n#endif\n}"),
            "#ifdef B\n#include <b>\n#include <x>\n#endif\n#include <a>\n{\n#if "
            "defined(B)\n@\n#endif\n}");
  EXPECT_EQ(place("#include <a>\nextern \"C\" {\n#include <b>\n@}"),
            "#include <a>\n#include <x>\nextern \"C\" {\n#include <b>\n@}");
}

TEST(Includes, TakeTheFilesLineEnding) {
  EXPECT_EQ(withInclude({{"a.cpp", "#include <a>\r\n@"}}, "x"),
            "#include <a>\r\n#include <x>\r\n@");
  EXPECT_EQ(withInclude({{"a.cpp", "#include <a>\r@"}}, "x"), "#include <a>\r#include <x>\r@");
}

TEST(Includes, AreNotRepeated) {
  const std::string user = "#include \"b.h\"\n@";
  EXPECT_EQ(
      withInclude({{"a.cpp", user}, {"b.h", "#include <torch/extension.h>\n"}}, "ATen/ATen.h"),
      user);
  EXPECT_EQ(withInclude({{"a.h", "@"},
                         {"b.cpp", "#include \"c.h\"\n#include \"a.h\"\n"},
                         {"c.h", "#include <x>"}},
                        "x"),
            "@");
}

TEST(Includes, OfAFragmentGoToItsIncluder) {
  EXPECT_EQ(withInclude({{"a.cpp", "namespace n {\n#include \"b.h\"\n}"}, {"b.h", "@"}}, "x"),
            "#include <x>\nnamespace n {\n#include \"b.h\"\n}");
}

TEST(Write, NoticesAFileThatChangedMeanwhile) {
  const Files edited = {{"a.h", "old"}, {"b.h", "edited by hand"}};
  Tree tree = treeOf({{"a.h", "old"}, {"b.h", "old"}});
  Finding finding{.edits = {{"a.h", {0, 3}, "new"}, {"b.h", {0, 3}, "new"}}};
  Scratch folder(edited);
  EXPECT_THAT(toString(writePlan(planFor(tree, {finding}), folder.path())),
              HasSubstr("changed during the port"));
  EXPECT_EQ(folder.read(), edited);
}

TEST(Workers, OutliveACrash) {
  std::vector<TaskResult> results = llvm::cantFail(runIsolated("", 3, 2, 60, [](size_t task) {
    if (task == 1)
      raise(SIGKILL);
    return std::string(task * 100000, 'x');
  }));
  EXPECT_EQ(results[0].bytes + results[0].failure, "");
  EXPECT_THAT(results[1].failure, HasSubstr("crashed"));
  EXPECT_EQ(results[2].bytes.size(), 200000U);
}

} // namespace
} // namespace thcm::test
