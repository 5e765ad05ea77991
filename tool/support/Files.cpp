#include "tool/support/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace thcm {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

std::string joinPath(StringRef folder, StringRef name) {
  llvm::SmallString<128> joined = folder;
  if (!name.empty())
    llvm::sys::path::append(joined, name);
  return joined.str().str();
}

Expected<std::string> readFile(StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false);
  if (!buffer)
    return fail("cannot read '" + path + "': " + buffer.getError().message() +
                "; check that it exists and that you may read it");
  return (*buffer)->getBuffer().str();
}

Error writeFile(StringRef path, StringRef bytes) {
  StringRef folder = llvm::sys::path::parent_path(path);
  std::error_code error = folder.empty() ? std::error_code() : fs::create_directories(folder);
  if (!error) {
    llvm::raw_fd_ostream stream(path, error);
    if (!error) {
      stream << bytes;
      stream.close();
      error = stream.error();
      stream.clear_error();
    }
  }
  if (error)
    return fail("cannot write '" + path + "': " + error.message() +
                "; check the folder's permissions and the free space");
  return Error::success();
}

Expected<std::string> outputOf(llvm::ArrayRef<StringRef> command) {
  llvm::SmallString<128> output;
  if (std::error_code error = fs::createTemporaryFile("thc-migrate", "out", output))
    return fail("cannot make a temporary file: " + error.message() + "; set TMPDIR");
  llvm::FileRemover remover(output);
  int status = llvm::sys::ExecuteAndWait(command.front(), command, std::nullopt, {"", output, ""});
  if (status != 0)
    return fail("'" + command.front() + "' exited with status " + llvm::Twine(status));
  return readFile(output);
}

} // namespace thcm
