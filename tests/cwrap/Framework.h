// The small framework under fixtures/, and ways to vary it.
#pragma once

#include "tests/support/InMemory.h"

#include <gmock/gmock.h>

namespace thcm::test {

inline const std::string FrameworkRoot = THCM_SOURCE_DIR "/fixtures/framework";
inline const std::string Core = THCM_SOURCE_DIR "/tool/verify/reference/fork/include";
inline const std::string Cwrap = "src/ATen/Declarations.cwrap";
inline const Words Portable = {"blank", "copy", "cube", "equal", "gate", "neg", "ramp", "wrap"};

inline Files framework() { return readTree(FrameworkRoot + "/legacy"); }

/// `files` with the first `from` in one of them replaced.
inline Files edited(Files files, const std::string &path, const std::string &from,
                    const std::string &to) {
  size_t at = files.at(path).find(from);
  EXPECT_NE(at, std::string::npos) << path << " has no " << from;
  if (at != std::string::npos)
    files[path].replace(at, from.size(), to);
  return files;
}

inline Words withOperators(Words args, const Words &operators) {
  for (const std::string &name : operators)
    args.insert(args.end(), {"--op", name});
  return args;
}

} // namespace thcm::test
