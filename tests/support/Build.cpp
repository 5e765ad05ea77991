#include "tests/support/Build.h"

#include <filesystem>

namespace thcm::test {

ShownBuild::ShownBuild(const Files &files, const std::string &rules)
    : tree(files), programs({{"python", "#!/bin/sh\nexec python3 -B '" THCM_SOURCE_DIR
                                        "/tests/support/show_build.py' \"$@\"\n"}}) {
  std::filesystem::permissions(programs.path("python"), std::filesystem::perms::owner_all);
  applied = runTool({"apply", ".", "--rules", rules}, tree.path());
}

std::string ShownBuild::of(const std::string &command) const {
  Outcome outcome =
      run({"-u", "TORCH_CUDA_ARCH_LIST", "-u", "MAKEFLAGS", "-u", "MAKELEVEL",
           "PATH=" + programs.path() + ":" + std::getenv("PATH"), "sh", "-c", command},
          tree.path());
  return outcome.out + outcome.err;
}

} // namespace thcm::test
