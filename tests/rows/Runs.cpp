// Compares what the generated programs print with what their oracles printed. This file needs no
// LLVM, so that it builds on a machine that only has a GPU.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdio>
#include <fstream>
#include <map>
#include <sstream>

namespace {

const std::string Here = THCM_SOURCE_DIR "/tests/rows", Programs = THCM_ROWS;

struct Printed {
  int status;
  std::string text;
};

Printed shell(const std::string &command) {
  FILE *pipe = popen((command + " 2>&1").c_str(), "r"); // NOLINT(bugprone-command-processor)
  std::string text;
  for (int c; (c = std::fgetc(pipe)) != EOF;)
    text += static_cast<char>(c);
  return {pclose(pipe), text};
}

testing::AssertionResult made(const std::string &target) {
  const Printed printed = shell("MAKEFLAGS= make -s -f '" + Here + "/Makefile' 'ROWS=" + Programs +
                                "' 'TOOL=" THCM_PROGRAM "' '" + target + "'");
  return testing::AssertionResult(printed.status == 0) << printed.text.substr(0, 8000);
}

/// A line of driver/Main.cpp.
struct Result {
  std::string trials, hash;
  double sum = 0, tolerance = 0;
};

std::map<std::string, Result> resultsIn(const std::string &path) {
  std::map<std::string, Result> results;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::string id;
    Result result;
    std::istringstream(line) >> id >> result.trials >> result.hash >> result.sum >>
        result.tolerance;
    EXPECT_TRUE(results.emplace(id, result).second) << id << " is run twice";
  }
  return results;
}

/// The first trial that two programs end differently.
std::string firstDifference(const std::string &one, const std::string &other,
                            const std::string &arguments) {
  std::istringstream left(shell(one + arguments).text), right(shell(other + arguments).text);
  std::string before, a, b;
  while (std::getline(left, a) && std::getline(right, b) && a == b)
    before = a;
  return "\n  " + before.substr(0, 600) + "\n  reference: " + a.substr(0, 600) +
         "\n  port:      " + b.substr(0, 600);
}

/// `side` is "ported" or "reference".
void expectAsOracle(const std::string &suite, const std::string &side, const std::string &oracle) {
  const std::string folder = Programs + "/" + suite + "/";
  ASSERT_TRUE(made(folder + side + ".txt"));
  const std::map<std::string, Result> expected = resultsIn(oracle),
                                      actual = resultsIn(folder + side + ".txt");
  ASSERT_FALSE(actual.empty());
  const std::string program = folder + "run-" + side, withOracle = " '" + oracle + "' '";
  int explained = 0;
  for (const auto &[id, result] : actual) {
    const auto found = expected.find(id);
    if (found == expected.end()) {
      ADD_FAILURE() << id << " has no recorded result; see docs/tables.md";
      continue;
    }
    const Result &right = found->second;
    EXPECT_NE(right.trials.find_first_not_of('0'), std::string::npos)
        << "the oracle refused every trial of " << id;
    if (result.trials == right.trials && result.hash == right.hash &&
        std::abs(result.sum - right.sum) <= right.tolerance)
      continue;
    const std::string arguments = withOracle + id + "'";
    ADD_FAILURE() << id << " differs from its oracle. Its trials: " << program << arguments
                  << (suite == "gpu-2017" && ++explained <= 12
                          ? firstDifference(folder + "run-reference", program, arguments)
                          : "");
  }
}

std::string recorded(const std::string &year) { return Here + "/recorded/" + year + ".txt"; }

TEST(Port, GivesWhatTorch7GaveIn2016) { expectAsOracle("2016", "ported", recorded("2016")); }
TEST(Port, GivesWhatTorch7GaveIn2017) { expectAsOracle("2017", "ported", recorded("2017")); }
TEST(Port, GivesWhatPyTorch1Gave) { expectAsOracle("2018", "ported", recorded("2018")); }

TEST(Reference, GivesWhatTorch7GaveIn2017) {
  expectAsOracle("2017", "reference", recorded("2017"));
}

bool hasGpu() { return shell("nvidia-smi -L").status == 0; }

TEST(Gpu, PortGivesWhatTheReferenceGives) {
  ASSERT_TRUE(made(Programs + "/gpu-2017/run-ported"));
  ASSERT_TRUE(made(Programs + "/gpu-2017/run-reference"));
  if (!hasGpu())
    GTEST_SKIP() << "no GPU";
  expectAsOracle("gpu-2017", "ported", Programs + "/gpu-2017/reference.txt");
}

TEST(Gpu, PortGivesWhatPyTorch1GaveOnTheCpu) {
  ASSERT_TRUE(made(Programs + "/gpu-2018/run-ported"));
  if (!hasGpu())
    GTEST_SKIP() << "no GPU";
  expectAsOracle("gpu-2018", "ported", recorded("2018"));
}

} // namespace
