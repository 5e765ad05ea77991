#include "tool/apply/Commits.h"

#include "matchers/core/Place.h"
#include "tool/support/Files.h"
#include "tool/support/Git.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace thcm {
namespace {

enum class Part { Renames, Headers, Cxx, Build, Python };

constexpr std::pair<Part, StringRef> Subjects[] = {
    {Part::Renames, "Rename files for the port to ATen"},
    {Part::Headers, "Add the headers that the port to ATen uses"},
    {Part::Cxx, "Port the C++ and CUDA from THC to ATen"},
    {Part::Build, "Update the build for ATen"},
    {Part::Python, "Update the Python for ATen"}};

bool touches(const Finding &finding, StringRef path) {
  return llvm::any_of(finding.edits, [&](const Edit &edit) { return edit.file == path; }) ||
         llvm::any_of(finding.moves, [&](const Move &move) { return move.from == path; });
}

/// The commit that changes a file's contents.
Part partOf(const Port &port, StringRef path) {
  Language language = languageOf(path).value_or(Language::Shell);
  if (language <= Language::Header)
    return llvm::any_of(llvm::split(path, '/'), isBundledFolder) ? Part::Headers : Part::Cxx;
  bool builds = llvm::any_of(port.findings, [&](const Finding &finding) {
    return touches(finding, path) && port.tree.find(path) &&
           !llvm::is_contained({Phase::Python, Phase::PythonImports},
                               findRule(finding.rule)->phase);
  });
  return language != Language::Python || builds || path.ends_with("setup.py") ? Part::Build
                                                                              : Part::Python;
}

/// Names the rules behind a commit, and each edit that a reviewer should look at.
std::string messageFor(const Port &port, StringRef subject, Part part, ArrayRef<StringRef> paths) {
  std::map<StringRef, unsigned> counts;
  std::string reviews;
  for (const Finding &finding : port.findings) {
    if ((part == Part::Renames && finding.moves.empty()) ||
        llvm::none_of(paths, [&](StringRef path) { return touches(finding, path); }))
      continue;
    ++counts[finding.rule];
    if (finding.status == Status::Review)
      reviews +=
          llvm::formatv("- {0}: {1}\n", placeOf(port.tree, finding.where()), finding.message);
  }
  std::string message = subject.str() + "\n\nWritten by thc-migrate.\n";
  for (auto [rule, count] : counts)
    message += llvm::formatv("\n- {0} ({1}): {2}", rule, count, findRule(rule)->summary);
  if (!reviews.empty())
    message += "\n\nTo review, at their lines before the port:\n\n" + reviews;
  return StringRef(message).rtrim().str() + "\n";
}

/// Builds the commits in an index of its own, so that what the user has staged stays out of them.
class SeriesWriter {
public:
  SeriesWriter(const Port &port, StringRef index)
      : port(port), top(git::workTreeOf(port.tree.root())), index(index) {}

  Expected<Series> write() {
    if (Error error = git({"rev-parse", "--verify", "HEAD"}).moveInto(series.base))
      return error;
    series.tip = series.base;
    std::string listing;
    if (Error error = git({"read-tree", series.base}).takeError())
      return error;
    if (Error error = git({"ls-files", "-z", "--stage"}).moveInto(listing))
      return error;
    for (StringRef entry : git::fields(listing)) {
      auto [mode, rest] = entry.split(' ');
      tracked[rest.split('\t').second] = {mode.str(), rest.split(' ').first.str()};
    }
    for (auto [part, subject] : Subjects)
      if (Error error = commit(part, subject))
        return error;
    return series;
  }

private:
  struct Entry {
    std::string mode = "100644", blob;
  };

  Expected<std::string> git(const git::Words &arguments, StringRef input = "") const {
    auto output = git::run(top, arguments, input, index);
    if (output && output->ends_with('\n'))
      output->pop_back();
    return output;
  }

  std::string fromTop(StringRef path) const {
    return joinPath(port.tree.root(), path).substr(top.size() + 1);
  }

  /// A line for `git update-index --index-info`. Mode 0 removes the path.
  std::string line(StringRef path, const Entry &entry) const {
    return entry.mode + " " + entry.blob + "\t" + fromTop(path) + '\0';
  }

  Expected<std::string> linesFor(Part part, StringRef path, const FileChange &change) const {
    Entry entry = tracked.lookup(fromTop(path));
    StringRef now = pathAfter(port.plan, path);
    if (part == Part::Renames)
      return line(path, {"0", entry.blob}) + line(now, entry);
    if (change.isDeleted)
      return line(path, {"0", entry.blob});
    if (Error error = git({"hash-object", "-w", "--stdin", "--path=" + fromTop(now)}, change.after)
                          .moveInto(entry.blob))
      return error;
    return line(now, entry);
  }

  Error commit(Part part, StringRef subject) {
    std::vector<StringRef> paths;
    std::string lines, tree;
    for (const auto &[path, change] : port.plan) {
      bool belongs = part == Part::Renames ? !change.movedTo.empty()
                                           : partOf(port, path) == part &&
                                                 (change.movedTo.empty() || !change.edits.empty());
      // A file that git ignores is ported, and stays out of the repository.
      if (!belongs || (change.before && !tracked.contains(fromTop(path))))
        continue;
      auto more = linesFor(part, path, change);
      if (!more)
        return more.takeError();
      lines += *more;
      paths.emplace_back(path);
    }
    if (paths.empty())
      return Error::success();
    if (Error error = git({"update-index", "-z", "--index-info"}, lines).takeError())
      return error;
    if (Error error = git({"write-tree"}).moveInto(tree))
      return error;
    if (Error error =
            git({"commit-tree", "-p", series.tip, tree}, messageFor(port, subject, part, paths))
                .moveInto(series.tip))
      return error;
    series.titles.push_back(series.tip.substr(0, 7) + " " + subject.str());
    return Error::success();
  }

  const Port &port;
  const std::string top, index;
  /// HEAD's files, from the top of the work tree.
  llvm::StringMap<Entry> tracked;
  Series series;
};

} // namespace

Expected<Series> writeCommits(const Port &port) {
  const std::string &root = port.tree.root();
  for (const auto &[path, change] : port.plan)
    if (std::string own = git::workTreeOf(joinPath(root, path)); own != git::workTreeOf(root))
      return fail(llvm::Twine("'") + path + "' belongs to another repository; run --commit in '" +
                  own + "' first, or exclude it");
  auto folder = TemporaryFolder::create();
  if (!folder)
    return folder.takeError();
  auto series = SeriesWriter(port, joinPath(folder->path(), "index")).write();
  if (!series)
    return fail("git cannot make the commits: " + toString(series.takeError()) +
                "; it needs a first commit, user.name and user.email");
  return series;
}

Error advanceHead(StringRef root, const Series &series) {
  if (Error error =
          git::run(root, {"update-ref", "-m", "thc-migrate apply", "HEAD", series.tip, series.base})
              .takeError())
    return fail("git cannot move HEAD: " + toString(std::move(error)) + "; run again");
  return Error::success();
}

bool isCommitted(const Journal &journal) {
  return !journal.commit.empty() && llvm::all_of(journal.commit, llvm::isHexDigit) &&
         !llvm::errorToBool(
             git::run(journal.root, {"merge-base", "--is-ancestor", journal.commit, "HEAD"})
                 .takeError());
}

Error refreshIndex(const Journal &journal) {
  git::Words command = {"reset", "--quiet", "HEAD", "--"};
  for (const Journal::Step &step : journal.steps)
    command.push_back(step.path);
  if (Error error = git::run(journal.root, command).takeError())
    return fail("git cannot update its index: " + toString(std::move(error)) +
                "; mend that, and run 'thc-migrate apply' again");
  return Error::success();
}

} // namespace thcm
