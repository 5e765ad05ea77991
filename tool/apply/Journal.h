// The record of an `apply` in progress, from which the next run can undo it.
//
// It is written first. Then each file's new contents, and a copy of its old ones, are written
// beside it. Only then do renames put the new files in place, so a full disk stops the change
// before it starts, and undoing it needs no space.
#pragma once

#include "tool/support/Error.h"

namespace thcm {

/// Starts the name of whatever is written under another name until it is whole.
constexpr llvm::StringRef StagedPrefix = ".thc-migrate-new-";

struct Journal {
  struct Step {
    /// Relative to the root.
    std::string path;
    /// From `digest`, or empty for no file.
    std::string before, after;
  };

  std::string root;
  /// The folders that the change makes, outermost first.
  std::vector<std::string> folders;
  std::vector<Step> steps;
  /// Under --commit, the last commit. The change stands once HEAD has it.
  std::string commit;
  /// Whether the change stands, and only the copies are left to remove.
  bool isDone = false;

  static std::string digest(llvm::StringRef bytes);
  static bool isFileName(llvm::StringRef name);
  /// What an interrupted run left in `root`, if anything.
  static Expected<std::optional<Journal>> load(llvm::StringRef root);

  std::string fileFor(const Step &step) const;
  std::string stagedFor(const Step &step) const;
  std::string backupFor(const Step &step) const;
  /// The digest of the step's file as it is now.
  std::string current(const Step &step) const;

  Error save() const;
  /// Either of these may itself be interrupted, and run again.
  Error finish() const;
  Error rollBack() const;
};

/// Whether `path` names something under `root` that no symbolic link leads to or through.
bool staysInside(llvm::StringRef root, llvm::StringRef path);

} // namespace thcm
