#include "tool/apply/Apply.h"

#include "tool/apply/Commits.h"
#include "tool/apply/Write.h"
#include "tool/support/Files.h"
#include "tool/support/Git.h"

#include "llvm/Support/FileSystem.h"

namespace thcm {
namespace {

namespace fs = llvm::sys::fs;

/// A rename would replace a read-only file without complaint.
Error checkWritable(const Port &port) {
  for (const auto &[path, change] : port.plan)
    if (std::string file = joinPath(port.tree.root(), path); change.before)
      if (std::error_code error = fs::access(file, fs::AccessMode::Write))
        return fail("cannot write '" + file + "': " + error.message() +
                    "; make it writable, or port into a copy with --out DIR");
  return Error::success();
}

/// The port rests on all the code that was read, and not only on the files that it changes.
Error checkUnchanged(const Port &port) {
  for (const SourceFile &file : port.tree.files())
    if (std::string path = joinPath(port.tree.root(), file.path);
        file.isCode() && !file.text.empty() &&
        llvm::expectedToOptional(readFile(path)) != file.text)
      return fail("'" + path + "' changed during the port; run again");
  return Error::success();
}

Error checkCommitted(const Port &port, const ApplyOptions &options) {
  if (options.allowDirty && !options.commit)
    return Error::success();
  git::Words paths;
  for (const auto &[path, change] : port.plan)
    if (change.before)
      paths.push_back(path);
  StringRef remedy = options.commit ? ", so that the port's commits hold the port alone"
                                    : ", or pass --allow-dirty";
  auto dirty = git::uncommitted(port.tree.root(), paths);
  if (!dirty)
    return fail("git cannot tell whether the tree has uncommitted changes: " +
                toString(dirty.takeError()) + "; mend that" + remedy);
  if (dirty->empty())
    return Error::success();
  std::string others =
      dirty->size() == 1 ? "has" : "and " + std::to_string(dirty->size() - 1) + " more have";
  return fail("'" + dirty->front() + "' " + others +
              " uncommitted changes, which the port would overwrite; commit or stash them" +
              remedy);
}

Error finish(const Journal &journal) {
  if (!journal.commit.empty() && !journal.isDone)
    if (Error error = refreshIndex(journal))
      return error;
  return journal.finish();
}

} // namespace

Error recover(StringRef folder) {
  auto left = Journal::load(folder);
  if (!left || !*left)
    return left.takeError();
  const Journal &journal = **left;
  bool stands = journal.isDone || isCommitted(journal);
  if (Error error = stands ? finish(journal) : journal.rollBack())
    return error;
  tell("note", llvm::Twine(stands ? "finished" : "rolled back") + " an apply that was interrupted");
  return Error::success();
}

Error apply(const Port &port, const ApplyOptions &options) {
  const std::string &root = port.tree.root();
  if (!options.out.empty())
    return writePortedCopy(port.plan, root, options.out);
  if (options.commit && git::workTreeOf(root).empty())
    return fail("'" + root + "' is not in a git repository; leave out --commit");
  if (port.plan.empty())
    return Error::success();
  for (auto check : {checkUnchanged, checkWritable})
    if (Error error = check(port))
      return error;
  if (Error error = checkCommitted(port, options))
    return error;

  Series series;
  if (options.commit)
    if (Error error = writeCommits(port).moveInto(series))
      return error;
  bool commits = series.tip != series.base;
  auto journal = swapIn(port.plan, root, commits ? series.tip : "");
  if (!journal)
    return journal.takeError();
  if (Error error = commits ? advanceHead(root, series) : Error::success())
    return llvm::joinErrors(std::move(error), journal->rollBack());

  for (const std::string &title : series.titles)
    tell("note", "committed " + title);
  if (commits)
    tell("note", "to check them, run verify with --base " + series.base.substr(0, 12));
  // The port is in place by now, so this is no longer an error that left nothing written.
  if (Error error = finish(*journal))
    tell("warning", toString(std::move(error)));
  return Error::success();
}

} // namespace thcm
