#include "tests/support/Scratch.h"

#include "tool/support/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>

namespace thcm::test {

namespace fs = std::filesystem;

Files readTree(llvm::StringRef folder) {
  Files files;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder.str())) {
    std::string name = entry.path().lexically_relative(folder.str());
    if (entry.is_regular_file() && !name.starts_with(".git/"))
      files[name] = llvm::cantFail(readFile(entry.path().string()));
  }
  return files;
}

Scratch::Scratch(const Files &files) {
  llvm::SmallString<128> folder;
  if (std::error_code error = llvm::sys::fs::createUniqueDirectory("thc-migrate-test", folder))
    llvm::report_fatal_error(llvm::errorCodeToError(error));
  root = fs::canonical(folder.str().str());
  write(files);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(root, ignored);
}

std::string Scratch::path(llvm::StringRef name) const { return joinPath(root, name); }

void Scratch::write(const Files &files, llvm::StringRef under) const {
  for (const auto &[name, bytes] : files)
    llvm::cantFail(writeFile(joinPath(path(under), name), bytes));
}

} // namespace thcm::test
