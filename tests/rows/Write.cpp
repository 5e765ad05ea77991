// rows_writer FOLDER: writes each suite's legacy program into a folder of its name.
#include "tests/rows/Programs.h"
#include "tool/support/Files.h"

#include <filesystem>

int main(int argc, char **argv) {
  using namespace thcm;
  if (argc != 2)
    return 2;
  llvm::ExitOnError check;
  for (const test::Suite &suite : test::allSuites())
    for (const auto &[name, text] : test::programOf(suite)) {
      const std::filesystem::path path = std::filesystem::path(argv[1]) / suite.name.str() / name;
      std::filesystem::create_directories(path.parent_path());
      // A file that keeps its time is not built again.
      if (llvm::expectedToOptional(readFile(path.string())) != text)
        check(writeFile(path.string(), text));
    }
}
