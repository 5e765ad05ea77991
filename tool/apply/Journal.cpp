#include "tool/apply/Journal.h"

#include "tool/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <filesystem>

namespace thcm {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr StringRef Pending = ".thc-migrate-journal", Done = ".thc-migrate-journal-done";

// Fields end in a zero byte, which no path holds: the header, the commit, three fields for each
// folder or step, and the trailer.
constexpr StringRef Header = "thc-migrate journal, version 1", Trailer = "/end", Folder = "folder";

std::string beside(StringRef root, StringRef path, StringRef prefix) {
  return joinPath(joinPath(root, llvm::sys::path::parent_path(path)),
                  prefix.str() + Journal::digest(path));
}

Error cannot(StringRef what, StringRef path, std::error_code error) {
  return fail("cannot " + what + " '" + path + "': " + error.message() +
              "; mend that, and run 'thc-migrate apply' again");
}

Error remove(const std::string &path) {
  std::error_code error;
  if (fs::exists(fs::symlink_status(path, error)) && !fs::remove(path, error))
    return cannot("remove", path, error);
  return Error::success();
}

/// A backup with no staged file beside it means that its step was taken, so backups go first.
Error removeCopies(const Journal &journal) {
  for (const Journal::Step &step : journal.steps)
    for (const std::string &copy : {journal.backupFor(step), journal.stagedFor(step)})
      if (Error error = remove(copy))
        return error;
  return Error::success();
}

/// As git does. Python would import an empty folder in the place of a module that is not yet built.
void removeEmptiedFolders(const Journal &journal) {
  std::error_code notEmpty;
  for (const Journal::Step &step : journal.steps)
    if (step.after.empty())
      for (StringRef folder = llvm::sys::path::parent_path(step.path); !folder.empty();
           folder = llvm::sys::path::parent_path(folder))
        if (std::string path = joinPath(journal.root, folder); fs::is_directory(path, notEmpty))
          fs::remove(path, notEmpty);
}

} // namespace

bool staysInside(StringRef root, StringRef path) {
  fs::path reached = root.str();
  std::error_code ignored;
  for (StringRef part : llvm::split(path, '/')) {
    reached /= part.str();
    if (part.empty() || part == ".." || fs::is_symlink(reached, ignored))
      return false;
  }
  return true;
}

std::string Journal::digest(StringRef bytes) { return llvm::utohexstr(llvm::xxh3_64bits(bytes)); }
bool Journal::isFileName(StringRef name) { return name == Pending || name == Done; }

std::string Journal::fileFor(const Step &step) const { return joinPath(root, step.path); }
std::string Journal::stagedFor(const Step &step) const {
  return beside(root, step.path, StagedPrefix);
}
std::string Journal::backupFor(const Step &step) const {
  return beside(root, step.path, ".thc-migrate-old-");
}

std::string Journal::current(const Step &step) const {
  std::error_code ignored;
  fs::file_status status = fs::symlink_status(fileFor(step), ignored);
  if (!fs::exists(status))
    return "";
  auto text = fs::is_regular_file(status) ? llvm::expectedToOptional(readFile(fileFor(step)))
                                          : std::nullopt;
  return text ? digest(*text) : "unreadable";
}

Error Journal::save() const {
  std::vector<StringRef> fields = {Header, commit};
  for (const std::string &folder : folders)
    llvm::append_values(fields, folder, "", Folder);
  for (const Step &step : steps)
    llvm::append_values(fields, step.path, step.before, step.after);
  fields.push_back(Trailer);
  return createFile(joinPath(root, Pending), llvm::join(fields, StringRef("\0", 1)));
}

Expected<std::optional<Journal>> Journal::load(StringRef root) {
  std::error_code ignored;
  Journal journal{.root = root.str(), .isDone = fs::exists(joinPath(root, Done), ignored)};
  std::string path = joinPath(root, journal.isDone ? Done : Pending), text;
  if (!fs::is_regular_file(path, ignored))
    return std::nullopt;
  if (Error error = readFile(path).moveInto(text))
    return error;

  llvm::SmallVector<StringRef> fields;
  StringRef(text).split(fields, '\0');
  // One that was cut short is from a run that had written nothing else.
  if (Header.starts_with(fields.front()) && fields.back() != Trailer)
    return journal;
  bool isValid = fields.front() == Header && fields.size() % 3 == 0;
  for (size_t i = 2; isValid && i + 1 < fields.size(); i += 3) {
    isValid = staysInside(root, fields[i]);
    if (fields[i + 2] == Folder)
      journal.folders.push_back(fields[i].str());
    else
      journal.steps.push_back({fields[i].str(), fields[i + 1].str(), fields[i + 2].str()});
  }
  if (!isValid)
    return fail("'" + path + "' is damaged, or from another version of thc-migrate; check the " +
                "tree against your last commit, and delete that file");
  journal.commit = fields[1];
  return journal;
}

Error Journal::finish() const {
  std::error_code error;
  if (!isDone)
    fs::rename(joinPath(root, Pending), joinPath(root, Done), error);
  if (error)
    return cannot("rename", joinPath(root, Pending), error);
  if (Error failure = removeCopies(*this))
    return failure;
  removeEmptiedFolders(*this);
  return remove(joinPath(root, Done));
}

Error Journal::rollBack() const {
  std::error_code error;
  for (const Step &step : steps)
    if (std::string now = current(step); !step.after.empty() && now != step.before &&
                                         now != step.after && fs::exists(backupFor(step), error) &&
                                         !fs::exists(stagedFor(step), error))
      return fail("'" + fileFor(step) + "' was edited after an interrupted apply had ported it; " +
                  "save your edit elsewhere, move '" + backupFor(step) +
                  "' back in its place, and run again");

  for (const Step &step : llvm::reverse(steps)) {
    if (current(step) != step.after)
      continue;
    std::error_code failure;
    if (step.before.empty())
      fs::remove(fileFor(step), failure);
    else if (fs::exists(backupFor(step), error))
      fs::rename(backupFor(step), fileFor(step), failure);
    if (failure)
      return cannot("restore", fileFor(step), failure);
  }
  if (Error failure = removeCopies(*this))
    return failure;
  // A folder that holds something by now stays.
  for (const std::string &folder : llvm::reverse(folders))
    if (fs::is_directory(joinPath(root, folder), error))
      fs::remove(joinPath(root, folder), error);
  return remove(joinPath(root, Pending));
}

} // namespace thcm
