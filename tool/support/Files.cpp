#include "tool/support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <sys/mman.h>
#include <unistd.h>

namespace thcm {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace {

Error cannotWrite(StringRef path, std::error_code error) {
  return fail("cannot write '" + path + "': " + error.message() +
              "; check the folder's permissions and the free space");
}

std::error_code writeAll(int file, StringRef bytes) {
  llvm::raw_fd_ostream stream(file, /*shouldClose=*/false, /*unbuffered=*/true);
  stream << bytes;
  std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

} // namespace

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
  int file = -1;
  if (!error)
    error = fs::openFileForWrite(path, file);
  if (error)
    return cannotWrite(path, error);
  error = writeAll(file, bytes);
  std::error_code closing = fs::closeFile(file);
  return error || closing ? cannotWrite(path, error ? error : closing) : Error::success();
}

Error createFile(StringRef path, StringRef bytes, StringRef model) {
  int file = -1;
  std::error_code error =
      fs::openFileForWrite(path, file, fs::CD_CreateNew, fs::OF_None, model.empty() ? 0666 : 0600);
  if (error)
    return cannotWrite(path, error);
  llvm::scope_exit closeFile([&] { close(file); });
  error = writeAll(file, bytes);
  if (fs::file_status like; !model.empty() && !fs::status(model, like)) {
    // Only root may give a file away, and some file systems have no modes to set.
    std::ignore = fs::changeFileOwnership(file, like.getUser(), like.getGroup());
    std::ignore = fs::setPermissions(file, like.permissions());
  }
  if (!error && fsync(file) != 0)
    error = llvm::errnoAsErrorCode();
  return error ? cannotWrite(path, error) : Error::success();
}

Expected<TemporaryFolder> TemporaryFolder::create() {
  llvm::SmallString<128> made, real;
  std::error_code error = fs::createUniqueDirectory("thc-migrate", made);
  if (!error)
    error = fs::real_path(made, real);
  if (error)
    return fail("cannot make a temporary folder: " + error.message() + "; set TMPDIR");
  return TemporaryFolder(real.str().str());
}

TemporaryFolder::~TemporaryFolder() {
  if (!folder.empty())
    std::ignore = fs::remove_directories(folder);
}

Expected<std::string> outputOf(llvm::ArrayRef<StringRef> command, StringRef input,
                               unsigned seconds) {
  // Files in memory need no disk space, and no cleaning up after a kill.
  std::array<int, 3> streams;
  std::array<std::string, 3> paths;
  for (auto [stream, path] : llvm::zip(streams, paths)) {
    stream = memfd_create("stream", MFD_CLOEXEC);
    path = "/proc/self/fd/" + std::to_string(stream);
  }
  llvm::scope_exit closeAll([&] { llvm::for_each(streams, close); });
  if (std::error_code error = writeAll(streams[0], input))
    return fail("cannot start '" + command.front() + "': " + error.message());

  std::string why;
  int status = llvm::sys::ExecuteAndWait(command.front(), command, std::nullopt,
                                         {paths[0], paths[1], paths[2]}, seconds, 0, &why);
  if (status == 0)
    return readFile(paths[1]);
  std::string said = llvm::expectedToOptional(readFile(paths[2])).value_or("");
  // Git follows its complaint with advice.
  StringRef lastWords = StringRef(said).trim();
  if (size_t fatal = lastWords.rfind("fatal: "); fatal != StringRef::npos)
    return fail(lastWords.substr(fatal).split(' ').second.split('\n').first);
  return fail("'" + command.front() + "' " +
              (why.empty() ? "exited with status " + std::to_string(status) : "failed: " + why) +
              (lastWords.empty() ? "" : ": ") + lastWords.substr(lastWords.rfind('\n') + 1));
}

} // namespace thcm
