#include "tool/apply/Write.h"

#include "tool/support/FolderLock.h"

#include "llvm/ADT/ScopeExit.h"

#include <filesystem>

namespace thcm {
namespace {

namespace fs = std::filesystem;

/// Unlike fs::copy, this passes over pipes and sockets, and leaves each folder writable.
Error copyFolder(const fs::path &from, const fs::path &to) {
  std::error_code error;
  fs::path reached = from;
  if (fs::create_directory(to, from, error))
    fs::permissions(to, fs::perms::owner_all, fs::perm_options::add, error);
  fs::directory_iterator entry =
      error ? fs::directory_iterator() : fs::directory_iterator(from, error);
  while (!error && entry != fs::directory_iterator()) {
    reached = entry->path();
    fs::path copy = to / reached.filename();
    fs::file_status status = entry->symlink_status(error);
    if (fs::is_symlink(status))
      fs::copy_symlink(reached, copy, error);
    else if (fs::is_regular_file(status) && !reached.filename().string().starts_with(StagedPrefix))
      fs::copy_file(reached, copy, error);
    else if (Error failure =
                 fs::is_directory(status) ? copyFolder(reached, copy) : Error::success())
      return failure;
    if (!error)
      entry.increment(error);
  }
  if (error)
    return fail("cannot copy '" + reached.string() + "': " + error.message() +
                "; check the permissions and the free space");
  return Error::success();
}

} // namespace

Error writePortedCopy(const Plan &plan, StringRef root, StringRef target) {
  std::error_code error;
  auto unusable = [&] {
    return fail("cannot use '" + target + "': " + error.message() + "; name another folder");
  };
  fs::path folder = fs::weakly_canonical(fs::absolute(target.str(), error), error);
  if (error)
    return unusable();
  if (!folder.has_filename())
    folder = folder.parent_path();
  if ((folder.string() + "/").starts_with(root.str() + "/"))
    return fail("'" + target + "' is inside the tree; name a folder outside it");

  fs::create_directories(folder.parent_path(), error);
  if (error)
    return unusable();
  FolderLock lock(folder.parent_path().string(), FolderLock::Write);
  if (fs::exists(folder, error) &&
      !(fs::is_directory(folder, error) && fs::is_empty(folder, error)))
    return fail("'" + target + "' already exists; name a new or an empty folder");

  // The copy gets its name when it is whole. Under the lock, one that is here is a killed run's.
  fs::path copy = folder.parent_path() / (StagedPrefix.str() + Journal::digest(folder.string()));
  fs::remove_all(copy, error);
  llvm::scope_exit removeCopy([&] { fs::remove_all(copy, error); });
  if (Error failure = copyFolder(root.str(), copy))
    return failure;
  if (Error failure = writePlan(plan, copy.string()))
    return failure;
  fs::rename(copy, folder, error);
  return error ? unusable() : Error::success();
}

} // namespace thcm
