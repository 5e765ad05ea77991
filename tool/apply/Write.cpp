#include "tool/apply/Write.h"

#include "tool/support/Files.h"

#include "llvm/Support/Path.h"

#include <filesystem>
#include <set>

namespace thcm {
namespace {

namespace fs = std::filesystem;

/// What one path holds before and after. A move is two of these.
struct Swap {
  std::optional<StringRef> before, after;
  /// The file whose mode and owner the new one takes.
  std::string model;
};

using Swaps = std::map<std::string, Swap>;

Swaps swapsOf(const Plan &plan, StringRef root) {
  Swaps swaps;
  for (const auto &[path, change] : plan) {
    if (change.before)
      swaps[path].before = change.before->text;
    if (change.isDeleted)
      continue;
    Swap &target = swaps[pathAfter(plan, path).str()];
    target.after = change.after;
    target.model = change.before ? joinPath(root, path) : "";
  }
  std::erase_if(swaps, [](const auto &swap) { return swap.second.before == swap.second.after; });
  return swaps;
}

Journal journalFor(const Swaps &swaps, StringRef root, StringRef commit) {
  Journal journal{.root = root.str(), .commit = commit.str()};
  std::set<std::string> folders;
  std::error_code ignored;
  for (const auto &[path, swap] : swaps) {
    journal.steps.push_back({path, swap.before ? Journal::digest(*swap.before) : "",
                             swap.after ? Journal::digest(*swap.after) : ""});
    for (StringRef folder = llvm::sys::path::parent_path(path);
         !fs::exists(joinPath(root, folder), ignored) && !folder.empty();
         folder = llvm::sys::path::parent_path(folder))
      folders.insert(folder.str());
  }
  journal.folders.assign(folders.begin(), folders.end());
  return journal;
}

Error checkUnchanged(const Journal &journal, const Journal::Step &step) {
  std::string file = journal.fileFor(step);
  if (!staysInside(journal.root, step.path))
    return fail("'" + file + "' is reached through a symbolic link, which may lead out of the " +
                "tree; move the link, and run again");
  if (journal.current(step) == step.before)
    return Error::success();
  return step.before.empty()
             ? fail("'" + file + "' is in the way of a new file; move it, and run again")
             : fail("'" + file + "' changed during the port; run again");
}

Error cannotWrite(StringRef path, std::error_code error) {
  return fail("cannot write '" + path + "': " + error.message() +
              "; check the permissions and the free space, or port into a copy with --out DIR");
}

Error stage(const Journal &journal, const Swaps &swaps) {
  if (Error error = journal.save())
    return error;
  for (const std::string &folder : journal.folders)
    if (std::error_code error; !fs::create_directory(joinPath(journal.root, folder), error))
      return cannotWrite(joinPath(journal.root, folder), error);
  for (const Journal::Step &step : journal.steps) {
    const Swap &swap = swaps.at(step.path);
    if (swap.after)
      if (Error error = createFile(journal.stagedFor(step), *swap.after, swap.model))
        return error;
    if (swap.before)
      if (Error error = createFile(journal.backupFor(step), *swap.before, journal.fileFor(step)))
        return error;
  }
  return Error::success();
}

Error takeSteps(const Journal &journal) {
  for (const Journal::Step &step : journal.steps) {
    // Again, as staging a large port takes long enough for an editor to save.
    if (Error error = checkUnchanged(journal, step))
      return error;
    std::error_code error;
    if (step.after.empty())
      fs::remove(journal.fileFor(step), error);
    else
      fs::rename(journal.stagedFor(step), journal.fileFor(step), error);
    if (error)
      return cannotWrite(journal.fileFor(step), error);
  }
  return Error::success();
}

} // namespace

Expected<Journal> swapIn(const Plan &plan, StringRef root, StringRef commit) {
  Swaps swaps = swapsOf(plan, root);
  Journal journal = journalFor(swaps, root, commit);
  for (const Journal::Step &step : journal.steps)
    if (Error error = checkUnchanged(journal, step))
      return error;
  Error error = stage(journal, swaps);
  if (!error)
    error = takeSteps(journal);
  if (error)
    return llvm::joinErrors(std::move(error), journal.rollBack());
  return journal;
}

Error writePlan(const Plan &plan, StringRef root) {
  if (plan.empty())
    return Error::success();
  auto journal = swapIn(plan, root);
  return journal ? journal->finish() : journal.takeError();
}

} // namespace thcm
