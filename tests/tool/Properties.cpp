// Laws of the edit plan, on random files and findings. Plan.cpp has those of the patch.
#include "tests/support/InMemory.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>
#include <random>

namespace thcm::test {
namespace {

class PlanLaw : public testing::Test {
protected:
  static constexpr int Trials = 500;

  unsigned below(size_t limit) { return random() % limit; }

  std::string text(StringRef alphabet, size_t longest) {
    std::string bytes(below(longest + 1), ' ');
    for (char &c : bytes)
      c = alphabet[below(alphabet.size())];
    return bytes;
  }

  /// Findings whose edits are disjoint and share no start. They write capitals, and the file none.
  std::vector<Finding> findingsFor(const std::string &old) {
    std::vector<Finding> findings(4);
    for (unsigned at = below(4); at <= old.size(); at += 1 + below(12)) {
      Range range{at, std::min<unsigned>(at + below(5), old.size())};
      findings[below(findings.size())].edits.push_back({"a.h", range, text("AB\n", 5)});
      at = range.end;
    }
    return findings;
  }

  static FileChange planned(const Tree &tree, ArrayRef<Finding> findings) {
    Plan plan = planFor(tree, findings);
    return plan.empty() ? changeOf(&tree.file("a.h"), {}) : plan.at("a.h");
  }

  std::mt19937 random{2017}; // NOLINT(bugprone-random-generator-seed): a failure must repeat.
};

TEST_F(PlanLaw, TheOrderOfFindingsDoesNotMatter) {
  for (int trial = 0; trial < Trials; ++trial) {
    Tree tree = treeOf({{"a.h", text("ab \n\xE9", 60)}});
    std::vector<Finding> findings = findingsFor(tree.file("a.h").text);
    std::string first = planned(tree, findings).after;
    std::ranges::shuffle(findings, random);
    ASSERT_EQ(planned(tree, findings).after, first);
  }
}

TEST_F(PlanLaw, EachByteOutsideAnEditIsKeptAndMapsBack) {
  for (int trial = 0; trial < Trials; ++trial) {
    const std::string old = text("abc \xE9", 60);
    Tree tree = treeOf({{"a.h", old}});
    std::vector<Finding> findings = findingsFor(old);
    std::string expected = old, rebuilt(old.size(), '-');
    for (const Finding &finding : findings)
      for (const Edit &edit : finding.edits)
        std::fill(expected.begin() + edit.range.begin, expected.begin() + edit.range.end, '-');
    FileChange change = planned(tree, findings);
    for (auto [offset, byte] : llvm::enumerate(change.after))
      if (!StringRef("AB\n").contains(byte))
        rebuilt.at(change.originalOffset(offset)) = byte;
    ASSERT_EQ(rebuilt, expected);
  }
}

TEST_F(PlanLaw, ConvertingLineEndingsCommutesWithIt) {
  auto crlf = [](StringRef lines) { return llvm::join(llvm::split(lines, '\n'), "\r\n"); };
  for (int trial = 0; trial < Trials; ++trial) {
    const std::string old = text("ab\n", 60) + "\n";
    std::vector<Finding> findings = findingsFor(old);
    std::string expected = crlf(planned(treeOf({{"a.h", old}}), findings).after);
    for (Finding &finding : findings)
      for (Edit &edit : finding.edits)
        for (unsigned *offset : {&edit.range.begin, &edit.range.end})
          *offset += StringRef(old).take_front(*offset).count('\n');
    ASSERT_EQ(planned(treeOf({{"a.h", crlf(old)}}), findings).after, expected);
  }
}

TEST_F(PlanLaw, WrappersNestAsTheirRangesDo) {
  for (int trial = 0; trial < Trials; ++trial) {
    std::vector<Finding> findings;
    // A random expression, of which each part is wrapped in its own range's name.
    auto build = [&](auto &self, Range range) -> std::string {
      unsigned width = range.end - range.begin, middle = range.begin + 1 + below(width);
      std::string inside =
          middle == range.end ? std::string(width, 'x') : self(self, {range.begin, middle});
      if (middle != range.end)
        inside += self(self, {middle, range.end});
      std::string name = std::to_string(range.begin) + "-" + std::to_string(range.end);
      llvm::SmallString<16> open({"<", name, ">"}), close({"</", name, ">"});
      findings.emplace_back(Finding{.file = "a.h"}).wrap(range, open, close);
      return (open + inside + close).str();
    };
    std::string expected = build(build, {0, 12});
    std::ranges::shuffle(findings, random);
    ASSERT_EQ(planned(treeOf({{"a.h", std::string(12, 'x')}}), findings).after, expected);
  }
}

} // namespace
} // namespace thcm::test
