#include "tool/support/Git.h"

#include "tool/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>

namespace thcm::git {
namespace {

using llvm::StringRef;

/// To compare a file, git runs the filters that the repository's own configuration names. A tree
/// that came as an archive brings that with it, so they are turned off.
Words withoutOwnFilters(StringRef workTree) {
  auto found = run(workTree, {"config", "-z", "--show-scope", "--name-only", "--get-regexp",
                              R"(^filter\..*\.(clean|process|required)$)"});
  Words listing = fields(llvm::expectedToOptional(std::move(found)).value_or("")), options;
  for (size_t i = 0; i + 1 < listing.size(); i += 2)
    if (listing[i] == "local" || listing[i] == "worktree")
      options.push_back("--config-env=" + listing[i + 1] + "=THC_MIGRATE_EMPTY");
  return options;
}

/// Whether git runs, and finds no repository behind the `.git` of `workTree`.
bool hasDeadLink(StringRef workTree) {
  auto succeeds = [](const Words &command) { return !errorToBool(run("/", command).takeError()); };
  return succeeds({"version"}) &&
         !succeeds({"rev-parse", "--resolve-git-dir", joinPath(workTree, ".git")});
}

} // namespace

Expected<std::string> run(StringRef folder, const Words &arguments, StringRef input,
                          StringRef index) {
  // Inside a hook, these variables would point git at another repository.
  Words words = {"/usr/bin/env",     "-uGIT_DIR", "-uGIT_WORK_TREE",
                 "-uGIT_INDEX_FILE", "LC_ALL=C",  "THC_MIGRATE_EMPTY="};
  if (!index.empty())
    words.push_back("GIT_INDEX_FILE=" + index.str());
  llvm::append_values(words, "git", "-C", folder.str(), "--no-optional-locks",
                      "--literal-pathspecs", "-c", "core.fsmonitor=", "-c",
                      "core.hooksPath=/dev/null");
  llvm::append_range(words, arguments);
  return outputOf(llvm::to_vector_of<StringRef>(words), input);
}

std::string workTreeOf(StringRef path) {
  while (!path.empty() && !llvm::sys::fs::exists(path + "/.git"))
    path = llvm::sys::path::parent_path(path);
  return path.str();
}

Words ignored(StringRef folder) {
  if (workTreeOf(folder).empty())
    return {};
  auto listing =
      run(folder, {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"});
  Words paths = fields(llvm::expectedToOptional(std::move(listing)).value_or(""));
  for (std::string &path : paths)
    path = StringRef(path).rtrim('/').str();
  return paths;
}

Expected<Words> uncommitted(StringRef root, const Words &paths) {
  std::map<std::string, Words> byWorkTree;
  for (const std::string &path : paths)
    byWorkTree[workTreeOf(joinPath(root, path))].push_back(joinPath(root, path));
  byWorkTree.erase("");

  Words found;
  for (const auto &[workTree, files] : byWorkTree) {
    Words command = withoutOwnFilters(workTree);
    llvm::append_values(command, "status", "--porcelain", "-z", "--no-renames",
                        "--untracked-files=all", "--");
    llvm::append_range(command, files);
    std::string status;
    if (Error error = run(workTree, command).moveInto(status)) {
      // A submodule that was copied out of its project keeps a .git that leads nowhere.
      if (std::string why = toString(std::move(error)); !hasDeadLink(workTree))
        return fail(why);
    }
    for (StringRef entry : fields(status))
      found.push_back(
          joinPath(workTree, entry.substr(StringRef("XY ").size())).substr(root.size() + 1));
  }
  // A file that was taken out of the index is listed as deleted, and as untracked.
  llvm::sort(found);
  found.erase(llvm::unique(found), found.end());
  return found;
}

Words fields(StringRef output) {
  llvm::SmallVector<StringRef> parts;
  output.split(parts, '\0', -1, /*KeepEmpty=*/false);
  return {parts.begin(), parts.end()};
}

} // namespace thcm::git
