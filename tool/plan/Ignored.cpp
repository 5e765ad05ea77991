#include "tool/plan/Ignored.h"

#include "tool/support/Git.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm {
namespace {

/// A file that no finding names is one of the bundled headers.
const Finding *causeOf(const std::string &path, ArrayRef<Finding> findings) {
  const Finding *cause = llvm::find_if(findings, [&](const Finding &finding) {
    return llvm::any_of(finding.edits, [&](const Edit &edit) { return edit.file == path; }) ||
           llvm::any_of(finding.moves, [&](const Move &move) { return move.to == path; });
  });
  if (cause != findings.end())
    return cause;
  return llvm::find_if(findings, [](const Finding &finding) {
    return llvm::any_of(finding.needs, std::mem_fn(&Need::isBundled));
  });
}

} // namespace

std::vector<Finding> ignoredNewFiles(const Tree &tree, const Plan &plan,
                                     ArrayRef<Finding> findings) {
  std::string paths;
  for (const auto &[path, change] : plan)
    if (!change.before || !change.movedTo.empty())
      paths += (pathAfter(plan, path) + llvm::Twine('\0')).str();
  if (paths.empty() || git::workTreeOf(tree.root()).empty())
    return {};
  // git fails when it ignores none of them.
  git::Words ignored =
      git::fields(llvm::expectedToOptional(git::run(tree.root(),
                                                    {"--no-literal-pathspecs", "check-ignore",
                                                     "--no-index", "-z", "--stdin"},
                                                    paths + '.' + '\0'))
                      .value_or(""));
  // A tree that is itself ignored is no part of that repository.
  if (llvm::is_contained(ignored, "."))
    return {};

  std::map<const Finding *, git::Words> byCause;
  for (const std::string &path : ignored)
    byCause[causeOf(path, findings)].push_back(path);
  std::vector<Finding> warnings;
  warnings.reserve(byCause.size());
  for (const auto &[cause, files] : byCause)
    warnings.push_back(Finding{cause->rule, cause->file, cause->range}.hazard(
        "git ignores " + llvm::join(files, ", ") +
        ", which the port adds; use 'git add -f', or other checkouts will not build"));
  return warnings;
}

} // namespace thcm
