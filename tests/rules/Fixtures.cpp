// Holds every rule to the same laws, on each tree under fixtures/rules.
//
// A fixture is a folder with legacy/ (the tree), ported/ (the files that change, without the
// bundled headers, and an empty NAME.removed for each that is deleted or moved away), findings.txt,
// and optionally options.txt. To record what the tool does now, run this with
// THCM_UPDATE_FIXTURES=1 and review the diff.
#include "matchers/core/Version.h"
#include "tests/support/InMemory.h"
#include "tests/support/Saved.h"
#include "tool/stable/Retarget.h"
#include "tool/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <filesystem>
#include <gmock/gmock.h>

namespace thcm::test {
namespace {

namespace fs = std::filesystem;
using testing::IsEmpty;

const std::string FixtureRoot = THCM_SOURCE_DIR "/fixtures/rules";
const std::string OddFolder = "caf\xC3\xA9 $(x) \"tree\"";

std::string contents(const std::string &path) {
  return llvm::expectedToOptional(readFile(path)).value_or("");
}

Words fixtureNames() {
  Words names;
  for (const fs::directory_entry &entry : fs::directory_iterator(FixtureRoot))
    names.push_back(entry.path().filename());
  llvm::sort(names);
  return names;
}

bool isBundled(const Files::value_type &file) {
  return llvm::any_of(llvm::split(file.first, '/'), isBundledFolder);
}

Files changes(const Files &before, Files after) {
  for (const auto &[name, text] : before)
    if (!after.contains(name))
      after[name + ".removed"] = "";
  std::erase_if(after, [&](const auto &file) {
    return isBundled(file) || (before.contains(file.first) && before.at(file.first) == file.second);
  });
  return after;
}

std::string listFindings(const std::string &report) {
  llvm::json::Value parsed = llvm::cantFail(llvm::json::parse(report));
  std::string lines;
  for (const llvm::json::Value &value : *parsed.getAsObject()->getArray("findings")) {
    const llvm::json::Object &finding = *value.getAsObject();
    lines += llvm::formatv("{0}:{1}: {2} {3}: {4}\n", finding.getString("file"),
                           finding.getInteger("line"), finding.getString("status"),
                           finding.getString("rule"), finding.getString("message"));
  }
  return lines;
}

/// The findings' files, statuses and rules. Their lines move with a comment.
Words verdicts(StringRef findings) {
  Words found;
  for (StringRef line : llvm::split(findings, '\n'))
    found.push_back((line.split(':').first + " " + line.split(": ").second.split(':').first).str());
  llvm::sort(found);
  return found;
}

/// The rules of the hazards, each with its file. That has no ending, as C may become C++.
/// The stable target's are left out, since they are about the code that it writes.
std::set<std::string> hazards(StringRef findings) {
  std::set<std::string> found;
  for (StringRef verdict : verdicts(findings))
    if (auto [file, rule] = verdict.split(" hazard ");
        !rule.empty() && !rule.starts_with("stable/"))
      found.insert(fs::path(file.str()).replace_extension().string() + " " + rule.str());
  return found;
}

class Fixture : public testing::TestWithParam<std::string> {
protected:
  std::string path(StringRef name) const { return joinPath(FixtureRoot + "/" + GetParam(), name); }
  Files legacy() const { return readTree(path("legacy")); }
  Files expectedChanges() const {
    return fs::exists(path("ported")) ? readTree(path("ported")) : Files();
  }

  PortOptions options() const {
    std::string flags = contents(path("options.txt"));
    llvm::SmallVector<StringRef> names;
    llvm::SplitString(StringRef(flags).split("--rules").second.trim(), names, ",");
    RuleSet rules = llvm::cantFail(selectRules(Words(names.begin(), names.end()), {},
                                               StringRef(flags).contains("--modernize")));
    if (auto oldest = versionOf(StringRef(flags).split("--min-torch").second.trim()))
      rules.baseline.torch = *oldest;
    if (StringRef(flags).contains("--target stable"))
      addStableRules(rules);
    return {.rules = std::move(rules)};
  }

  Outcome tool(const std::string &command, const std::string &tree) const {
    Words args = {command, ".", "--format", "json"};
    std::string options = contents(path("options.txt"));
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(options, words);
    args.insert(args.end(), words.begin(), words.end());
    return runTool(args, tree);
  }

  /// A file of the tree's keeps the way it was saved, under its old name or a new one.
  void expectPortedAlike(Saver save, const std::string &report, const Files &after) const {
    EXPECT_EQ(verdicts(listFindings(report)), verdicts(contents(path("findings.txt"))));
    const Files before = legacy();
    Files expected = expectedChanges();
    for (auto &[name, text] : expected)
      if (before.contains(name) || (after.contains(name) && after.at(name) != text))
        text = save(name, text);
    EXPECT_EQ(withoutFinalNewlines(changes(saved(save, before), after)),
              withoutFinalNewlines(expected));
  }

  /// A port that still needs THC is built over the reference, and any other over PyTorch alone.
  /// macros.txt has what the fixture's build defines.
  void expectCompiles(const Scratch &tree, const Unit &unit) const {
    Words command = {"ccache", "g++", unit.language() == Language::C ? "-xc" : "-xc++"};
    if (unit.language() == Language::Cuda)
      command = {"ccache",
                 "nvcc",
                 "-arch=sm_90",
                 "--expt-extended-lambda",
                 "--expt-relaxed-constexpr",
                 "-D__CUDA_NO_HALF_OPERATORS__"};
    Words includes = {".", llvm::cantFail(findCuda()) + "/include"};
    for (const std::string &folder :
         llvm::concat<const std::string>(unit.quoteDirs, unit.angleDirs))
      includes.push_back("./" + folder);
    if (unit.usesTorch) {
      llvm::append_values(command, "-std=c++20", "-DTORCH_EXTENSION_NAME=fixture", "-DWITH_CUDA");
      llvm::append_range(includes, llvm::cantFail(findTorch("")).includeDirs);
    } else {
      for (StringRef flavour : {"torch7", "common"})
        for (StringRef folder : {"", "/TH", "/THC"})
          includes.push_back(
              (THCM_SOURCE_DIR "/tool/verify/reference/" + flavour + "/include" + folder).str());
    }
    llvm::append_range(includes, findPythonHeaders());
    for (const std::string &folder : includes)
      command.push_back("-I" + folder);
    const std::string macros = contents(path("macros.txt"));
    for (StringRef macro : llvm::split(macros, '\n'))
      if (!macro.empty())
        command.push_back(macro.str());
    llvm::append_values(command, "-c", unit.main->path, "-o", "unit.o");
    Outcome built = run(command, tree.path());
    EXPECT_EQ(built.status, 0) << unit.main->path << ": " << built;
  }
};

TEST_P(Fixture, PortsAsExpectedAndConverges) {
  Scratch tree(legacy());
  Outcome applied = tool("apply", tree.path());
  ASSERT_LE(applied.status, 1) << applied;
  Files ported = tree.read();
  std::string findings = listFindings(applied.out);
  if (std::getenv("THCM_UPDATE_FIXTURES")) {
    fs::remove_all(path("ported"));
    for (const auto &[name, bytes] : changes(legacy(), ported))
      llvm::cantFail(writeFile(path("ported/" + name), bytes));
    llvm::cantFail(writeFile(path("findings.txt"), findings));
  }
  EXPECT_EQ(findings, contents(path("findings.txt")));
  EXPECT_EQ(changes(legacy(), ported), expectedChanges());
  EXPECT_EQ(applied.status, StringRef(findings).contains(": manual "));

  Outcome again = tool("apply", tree.path());
  EXPECT_EQ(again.status, applied.status) << again;
  EXPECT_TRUE(tree.read() == ported) << "the second run changed the tree: " << again;
  EXPECT_EQ(hazards(listFindings(again.out)), hazards(findings));
}

TEST_P(Fixture, PortsAlikeWhenSavedOnWindows) {
  Scratch tree;
  tree.write(saved(savedOnWindows, legacy()), OddFolder);
  expectPortedAlike(savedOnWindows, tool("apply", tree.path(OddFolder)).out, tree.read(OddFolder));
}

// The tree is also a subfolder of a repository.
TEST_P(Fixture, DiffThenGitApplyPortsAlikeWithForeignComments) {
  const Files before = saved(withForeignComments, legacy());
  Scratch repository, outputs;
  repository.write(before, OddFolder);
  ASSERT_EQ(run({"git", "init"}, repository.path()).status, 0);
  Outcome diff = tool("diff", repository.path(OddFolder));
  ASSERT_TRUE(repository.read(OddFolder) == before) << "diff wrote to the tree";
  outputs.write({{"port.diff", diff.out}});
  Outcome git =
      run({"git", "apply", "--allow-empty", outputs.path("port.diff")}, repository.path(OddFolder));
  ASSERT_EQ(git.status, 0) << git;
  expectPortedAlike(withForeignComments, diff.err, repository.read(OddFolder));
}

TEST_P(Fixture, PortsAlikeWithEachPhaseReversed) {
  PortOptions reversed = options();
  std::vector<const Rule *> rules(reversed.rules.rbegin(), reversed.rules.rend());
  reversed.rules.clear();
  reversed.rules.insert_range(rules);
  Ported ported{llvm::cantFail(portTree(path("legacy"), reversed))};
  EXPECT_EQ(ported.findings(), contents(path("findings.txt")));
  for (const auto &[name, change] : ported.port.plan)
    if (std::string now = pathAfter(ported.port.plan, name).str(); !isBundled({now, ""}))
      EXPECT_EQ(change.after, contents(path("ported/" + now))) << now;
}

TEST_P(Fixture, LeavesNothingDead) {
  const Files before = legacy();
  for (auto [what, pattern] :
       {std::pair("a variable set to itself", R"(set *\( *([A-Z_]+) +"? *\$\{\1\} *"? *\))"),
        {"an empty list of flags",
         R"([(,][[:space:]]*(extra_[a-z_]+|[a-z]+_requires) *= *\[[[:space:]]*\])"},
        {"an empty branch",
         "(^|\n)[ \t]*if *\\([^\n]*\\)[[:space:]]*(endif *\\(|\\{[[:space:]]*\\})"},
        {"an empty block", "(then|do)[[:space:]]+true[[:space:];]+(fi|done)"},
        {"a cd that is undone at once", "cd [a-z/]+[[:space:]]+cd \\.\\."},
        {"an echo for nvcc", "echo[^\n]*nvcc"},
        {"a comment about cffi", "#[^\n]*require[^\n]*cffi"},
        {"a run of blank lines", "\n\n\n\n"}}) {
    const llvm::Regex dead(pattern, llvm::Regex::IgnoreCase);
    for (const auto &[name, text] : expectedChanges())
      EXPECT_TRUE(!dead.match(text) || (before.contains(name) && dead.match(before.at(name)) &&
                                        !StringRef(what).contains("nvcc")))
          << name << " has " << what;
  }
}

TEST_P(Fixture, KeepsEveryByteOutsideAnEditAndCompiles) {
  Port port = llvm::cantFail(portTree(path("legacy"), options()));

  Scratch tree(legacy());
  for (const auto &[name, change] : port.plan) {
    if (change.isDeleted || !change.movedTo.empty())
      fs::remove(tree.path(name));
    if (change.isDeleted)
      continue;
    tree.write({{pathAfter(port.plan, name).str(), change.after}});
    if (!change.before)
      continue;
    // What is left when the reported edits, and the plan's layout of them, are cut out must stand
    // in the result, in order.
    std::vector<Range> cuts = {{UINT_MAX, UINT_MAX}};
    for (const Edit &edit : change.edits)
      cuts.push_back(edit.range);
    for (const Finding &finding : port.findings)
      for (const Edit &edit : finding.edits)
        if (edit.file == name)
          cuts.push_back(edit.range);
    llvm::sort(
        cuts, [](Range a, Range b) { return std::tie(a.begin, a.end) < std::tie(b.begin, b.end); });
    StringRef rest = change.after;
    unsigned kept = 0;
    for (Range cut : cuts) {
      for (StringRef line : llvm::split(change.before->slice({kept, cut.begin}), '\n')) {
        ASSERT_TRUE(rest.contains(line)) << name << " lost: " << line.str();
        rest = rest.drop_front(rest.find(line) + line.size());
      }
      kept = std::max(kept, cut.end);
    }
  }

  // A unit that waits for a person cannot be expected to build on today's PyTorch.
  Tree ported = applied(port.tree, port.plan);
  for (const Unit &unit : ported.units()) {
    auto blocks = [&](const Finding &finding) {
      return finding.status == Status::Manual &&
             unit.files.contains(ported.find(pathAfter(port.plan, finding.file))) &&
             (unit.usesTorch || finding.rule == "parse/error");
    };
    auto isChanged = [&](const SourceFile *file) {
      return port.plan.contains(file->path) || !port.tree.find(file->path);
    };
    if (llvm::none_of(port.findings, blocks) && llvm::any_of(unit.files, isChanged))
      expectCompiles(tree, unit);
  }
}

INSTANTIATE_TEST_SUITE_P(Rules, Fixture, testing::ValuesIn(fixtureNames()),
                         [](const auto &info) { return info.param; });

TEST(Fixtures, ExerciseEveryRule) {
  std::string all;
  for (const auto &[name, text] : readTree(THCM_SOURCE_DIR "/fixtures"))
    if (name.ends_with("findings.txt"))
      all += text;
  std::vector<StringRef> unexercised;
  for (const Rule &rule : allRules())
    if (!StringRef(all).contains((" " + rule.name + ": ").str()))
      unexercised.push_back(rule.name);
  EXPECT_THAT(unexercised, IsEmpty());
}

} // namespace
} // namespace thcm::test
