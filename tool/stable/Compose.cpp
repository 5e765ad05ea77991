#include "tool/stable/Compose.h"

#include "tool/plan/Deletion.h"
#include "tool/plan/Recheck.h"

namespace thcm {
namespace {

/// A place in a new file is given to the finding that made the file, if one did.
std::optional<Location> originalPlace(const Port &port, const Location &place) {
  if (std::optional<Location> before = placeBefore(port.plan, place))
    return before;
  for (const Finding &finding : port.findings)
    if (llvm::any_of(finding.edits, [&](const Edit &edit) { return edit.file == place.file; }))
      return finding.where();
  return std::nullopt;
}

/// Whether the finding still has a place. One in a header that the first pass copied has none.
bool moveBack(const Port &port, Finding &finding) {
  const std::optional<Location> begin = originalPlace(port, finding.where());
  const auto end = placeBefore(port.plan, {finding.file, finding.range.end});
  if (!begin)
    return false;
  finding.file = begin->file;
  finding.range = {begin->offset, end ? std::max(end->offset, begin->offset) : begin->offset};
  for (Edit &edit : finding.edits) {
    const auto from = placeBefore(port.plan, {edit.file, edit.range.begin});
    const auto to = placeBefore(port.plan, {edit.file, edit.range.end});
    edit = from ? Edit{from->file, {from->offset, to->offset}, edit.text} : Edit{edit.file};
  }
  return true;
}

} // namespace

void compose(Port &port, const Plan &later, std::vector<Finding> findings) {
  std::erase_if(findings, [&](Finding &finding) { return !moveBack(port, finding); });
  llvm::append_range(port.findings, findings);
  for (const auto &[path, change] : later) {
    auto earlier = llvm::find_if(
        port.plan, [&](const auto &one) { return pathAfter(port.plan, one.first) == path; });
    if (earlier == port.plan.end()) {
      port.plan.emplace(path, change);
    } else if (const SourceFile *before = earlier->second.before; before && !change.isDeleted) {
      earlier->second = refined(earlier->second, change.edits);
    } else if (before) {
      earlier->second = deletionOf(*before);
    } else if (change.isDeleted) {
      port.plan.erase(earlier);
    } else {
      earlier->second = changeOf(nullptr, {{path, {}, change.after}});
    }
  }
}

} // namespace thcm
