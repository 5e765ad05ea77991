#include "tool/output/Write.h"

#include "tool/support/Files.h"

#include "llvm/Support/FileSystem.h"

#include <filesystem>
#include <unistd.h>

namespace thcm {
namespace {

namespace fs = std::filesystem;

Error cannotWrite(const fs::path &path, std::error_code error) {
  return fail("cannot write '" + path.string() + "': " + error.message() +
              "; make it writable, or port into a copy with --out DIR");
}

fs::path temporaryFor(const fs::path &path, StringRef role) {
  return path.parent_path() / (".thc-migrate-" + std::to_string(getpid()) + "-" + role.str() + "-" +
                               path.filename().string());
}

/// Changes on disk that are undone, last first, unless `commit` is called.
class Transaction {
public:
  Transaction() = default;
  Transaction(const Transaction &) = delete;
  ~Transaction() {
    std::error_code ignored;
    for (const auto &[path, backup] : llvm::reverse(undo))
      if (backup.empty())
        fs::remove_all(path, ignored);
      else
        fs::rename(backup, path, ignored);
  }

  void commit() {
    std::error_code ignored;
    for (const auto &[path, backup] : std::exchange(undo, {}))
      if (!backup.empty())
        fs::remove(backup, ignored);
  }

  /// Notes that `path` is about to be made.
  void creating(const fs::path &path) { undo.emplace_back(path, fs::path()); }

  Error makeFolder(const fs::path &folder) {
    std::error_code error;
    if (fs::is_directory(folder, error))
      return Error::success();
    if (Error failure = makeFolder(folder.parent_path()))
      return failure;
    if (!fs::create_directory(folder, error))
      return cannotWrite(folder, error);
    creating(folder);
    return Error::success();
  }

  /// Moves `source` to `path` in one step, and keeps a copy of what was there.
  Error move(const fs::path &source, const fs::path &path) {
    std::error_code error;
    fs::path backup;
    if (fs::is_regular_file(path, error)) {
      backup = temporaryFor(path, "old");
      creating(backup);
      if (!fs::copy_file(path, backup, error))
        return cannotWrite(backup, error);
    }
    fs::rename(source, path, error);
    if (error)
      return cannotWrite(path, error);
    undo.emplace_back(path, backup);
    return Error::success();
  }

  Error remove(const fs::path &path) {
    std::error_code error;
    fs::rename(path, temporaryFor(path, "old"), error);
    if (error)
      return cannotWrite(path, error);
    undo.emplace_back(path, temporaryFor(path, "old"));
    return Error::success();
  }

private:
  /// A path, and the backup to put back there or else nothing.
  std::vector<std::pair<fs::path, fs::path>> undo;
};

/// Writes the new contents beside the file.
Error stage(Transaction &transaction, const fs::path &path, const fs::path &target,
            const FileChange &change) {
  std::error_code error;
  if (change.before) {
    auto current = readFile(path.string());
    if (!current)
      return current.takeError();
    if (*current != change.before->text)
      return fail("'" + path.string() + "' changed during the port; run again");
  }
  if ((!change.before || target != path) && fs::exists(fs::symlink_status(target, error)))
    return fail("'" + target.string() + "' is in the way of a new file; move it, and run again");
  if (change.isDeleted)
    return Error::success();
  if (Error failure = transaction.makeFolder(target.parent_path()))
    return failure;
  fs::path staged = temporaryFor(target, "new");
  transaction.creating(staged);
  if (Error failure = writeFile(staged.string(), change.after))
    return failure;
  if (!change.before)
    return Error::success();
  fs::permissions(staged, fs::status(path, error).permissions(), error);
  return error ? cannotWrite(path, error) : Error::success();
}

Error write(const Plan &plan, const fs::path &root) {
  Transaction transaction;
  for (const auto &[path, change] : plan)
    if (Error error = stage(transaction, root / path, root / pathAfter(plan, path).str(), change))
      return error;
  for (const auto &[path, change] : plan) {
    fs::path target = root / pathAfter(plan, path).str();
    if (!change.isDeleted)
      if (Error error = transaction.move(temporaryFor(target, "new"), target))
        return error;
    if (change.isDeleted || !change.movedTo.empty())
      if (Error error = transaction.remove(root / path))
        return error;
  }
  transaction.commit();
  return Error::success();
}

} // namespace

Error writePlan(const Plan &plan, StringRef root) {
  // A rename would replace a read-only file without complaint.
  for (const auto &[path, change] : plan)
    if (std::string file = joinPath(root, path); change.before)
      if (auto error = llvm::sys::fs::access(file, llvm::sys::fs::AccessMode::Write))
        return cannotWrite(file, error);
  return write(plan, root.str());
}

Error writePortedCopy(const Plan &plan, StringRef root, StringRef target) {
  std::error_code error;
  fs::path folder = fs::weakly_canonical(fs::absolute(target.str(), error), error);
  if (error)
    return fail("cannot use '" + target + "': " + error.message() + "; name another folder");
  if (!folder.has_filename())
    folder = folder.parent_path();
  if ((folder.string() + "/").starts_with(root.str() + "/"))
    return fail("'" + target + "' is inside the tree; name a folder outside it");
  if (fs::exists(folder, error) &&
      !(fs::is_directory(folder, error) && fs::is_empty(folder, error)))
    return fail("'" + target + "' already exists; name a new or an empty folder");

  Transaction transaction;
  if (Error failure = transaction.makeFolder(folder.parent_path()))
    return failure;
  fs::path copy = temporaryFor(folder, "new");
  transaction.creating(copy);
  fs::copy(root.str(), copy, fs::copy_options::recursive | fs::copy_options::copy_symlinks, error);
  if (error)
    return fail("cannot copy the tree to '" + target + "': " + error.message() +
                "; check the permissions and the free space");
  if (Error failure = write(plan, copy))
    return failure;
  if (Error failure = transaction.move(copy, folder))
    return failure;
  transaction.commit();
  return Error::success();
}

} // namespace thcm
