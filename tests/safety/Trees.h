// Small trees, and ways to run the tool and git on them.
#pragma once

#include "tests/support/Cli.h"
#include "tests/support/Scratch.h"

#include <filesystem>
#include <gmock/gmock.h>

namespace thcm::test {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

/// What apply_sample ports, and what it makes of it.
inline const Files Legacy = {{"src/moved.c", "old moved\n"}, {"src/edited.cu", "old edited\n"},
                             {"setup.py", "old setup\n"},    {"layer.py", "old layer\n"},
                             {"make.sh", "old make\n"},      {"notes.txt", "kept\n"}};
inline const Files Ported = {{"src/moved.cpp", "new moved\n"},
                             {"src/edited.cu", "new edited\n"},
                             {"setup.py", "new setup\n"},
                             {"layer.py", "new layer\n"},
                             {"src/aten_compat/detail/added.h", "added\n"},
                             {"notes.txt", "kept\n"}};

/// The real rules port this, and need no PyTorch for it.
inline const std::string Layer =
    "#include <THC/THCApply.cuh>\n"
    "struct One { __device__ void operator()(float *a) { *a = 1; } };\n"
    "void fill(THCState *state, THCudaTensor *t) {\n"
    "  THC_pointwiseApply1(state, t, One());\n}\n";

/// `prefix` holds variables, or a program to run it under.
inline Outcome runSample(const Scratch &tree, const Words &args = {}, Words prefix = {}) {
  prefix.emplace_back(THCM_APPLY_SAMPLE);
  prefix.insert(prefix.end(), args.begin(), args.end());
  return run(prefix, tree.path());
}

inline Outcome portPointwise(const std::string &folder, Words args, const Words &prefix = {}) {
  args.insert(args.end(), {".", "--rules", "pointwise"});
  return runTool(args, folder, prefix);
}

inline Outcome quickScan(const std::string &folder, Words args = {}) {
  args.insert(args.begin(), {"scan", "--quick", "."});
  return runTool(args, folder);
}

inline std::string git(const std::string &folder, Words args) {
  args.insert(args.begin(), "git");
  Outcome outcome = run(args, folder);
  EXPECT_EQ(outcome.status, 0) << outcome;
  return outcome.out;
}

inline void commitAll(const std::string &folder) {
  Outcome outcome = run({"sh", "-c",
                         "git init -q && git config user.name Test && git config user.email t@test"
                         " && git add -A && git commit -qm Legacy"},
                        folder);
  EXPECT_EQ(outcome.status, 0) << outcome;
}

inline void expectRefusal(const Outcome &outcome, const std::string &cause) {
  EXPECT_EQ(outcome.status, 2) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr(cause));
}

} // namespace thcm::test
