#include "tool/plan/Plan.h"

#include "matchers/core/Edits.h"
#include "tool/plan/Deletion.h"
#include "tool/plan/Helpers.h"
#include "tool/plan/Includes.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm {

unsigned FileChange::originalOffset(unsigned offset) const {
  long growth = 0;
  for (const Edit &edit : edits) {
    long begin = edit.range.begin + growth, size = static_cast<long>(edit.text.size());
    if (offset < begin)
      break;
    if (offset < begin + size)
      return edit.range.begin;
    growth += size - (edit.range.end - edit.range.begin);
  }
  return offset - growth;
}

std::vector<Range> FileChange::spans() const {
  std::vector<Range> all;
  unsigned reached = 0, taken = 0;
  for (const Edit &edit : edits) {
    const unsigned begin = reached + (edit.range.begin - std::exchange(taken, edit.range.end));
    reached = begin + edit.text.size();
    all.push_back({begin, reached});
  }
  return all;
}

FileChange refined(const FileChange &change, ArrayRef<Edit> later) {
  FileChange result = change;
  result.after = editedText(change.after, {0, static_cast<unsigned>(change.after.size())}, later);
  result.edits.clear();
  const std::vector<Range> spans = change.spans();
  size_t next = 0;
  // What to add to an offset of `after` that follows the first `count` edits, for the old one.
  auto shift = [&](size_t count) {
    return count == 0 ? 0 : change.edits[count - 1].range.end - spans[count - 1].end;
  };
  while (!later.empty()) {
    Range joint = later.front().range;
    for (; next < spans.size() && spans[next].end < joint.begin; ++next)
      result.edits.push_back(change.edits[next]);
    if (next < spans.size())
      joint.begin = std::min(joint.begin, spans[next].begin);
    const unsigned begin = joint.begin + shift(next);
    // Edits that touch become one.
    size_t count = 1;
    for (;;)
      if (next < spans.size() && spans[next].begin <= joint.end)
        joint.end = std::max(joint.end, spans[next++].end);
      else if (count < later.size() && later[count].range.begin <= joint.end)
        joint.end = std::max(joint.end, later[count++].range.end);
      else
        break;
    result.edits.push_back({change.before->path,
                            {begin, joint.end + shift(next)},
                            editedText(change.after, joint, later.take_front(count))});
    later = later.drop_front(count);
  }
  llvm::append_range(result.edits, ArrayRef(change.edits).drop_front(next));
  return result;
}

FileChange changeOf(const SourceFile *before, std::vector<Edit> edits) {
  FileChange change{.before = before};
  StringRef text = before ? StringRef(before->text) : "";
  change.edits = withoutCollages(text, inOrder(std::move(edits)));
  if (before && before->newline() != "\n")
    for (Edit &edit : change.edits) {
      llvm::SmallVector<StringRef> lines;
      StringRef(edit.text).split(lines, '\n');
      for (StringRef &line : llvm::drop_end(lines))
        line.consume_back("\r");
      edit.text = llvm::join(lines, before->newline());
    }
  change.after = editedText(text, {0, static_cast<unsigned>(text.size())}, change.edits);
  return change;
}

Plan planFor(const Tree &tree, ArrayRef<Finding> findings) {
  // A source that a rule creates gets its includes as any other does.
  Tree::Files created;
  for (const Finding &finding : findings)
    for (const Edit &edit : finding.edits)
      if (!tree.find(edit.file) &&
          llvm::any_of(finding.needs, [&](const Need &need) { return need.use.file == edit.file; }))
        created.push_back(std::make_shared<SourceFile>(edit.file, edit.text, Language::Cuda));

  std::map<std::string, std::vector<Edit>> byFile;
  for (const Edit &edit : includeEdits(created.empty() ? tree : tree.with(created), findings))
    byFile[edit.file].push_back(edit);
  // The text of such a source is the edit of the finding that has its needs. Others edit that text.
  auto amends = [&](const Finding &finding, const Edit &edit) {
    return finding.needs.empty() &&
           llvm::any_of(created, [&](auto &file) { return file->path == edit.file; });
  };
  for (const Finding &finding : findings)
    for (const Edit &edit : finding.edits)
      if (amends(finding, edit))
        byFile[edit.file].push_back(edit);
  std::map<std::string, std::string> completed;
  for (const auto &file : created)
    completed[file->path] = changeOf(file.get(), std::exchange(byFile[file->path], {})).after;
  for (const Finding &finding : findings)
    for (const Edit &edit : finding.edits)
      if (!amends(finding, edit))
        byFile[edit.file].push_back(
            completed.contains(edit.file) ? Edit{edit.file, {}, completed[edit.file]} : edit);

  Plan plan;
  for (auto &[path, edits] : byFile) {
    FileChange change = changeOf(tree.find(path), std::move(edits));
    if (!change.before || change.after != change.before->text)
      plan.emplace(path, std::move(change));
  }
  for (const Finding &finding : findings)
    for (const Move &move : finding.moves) {
      FileChange &change =
          plan.try_emplace(move.from, changeOf(&tree.file(move.from), {})).first->second;
      if (move.to.empty())
        change = deletionOf(*change.before);
      change.movedTo = move.to;
    }
  keepUsedHelpers(tree, plan);
  return plan;
}

StringRef pathAfter(const Plan &plan, StringRef path) {
  auto change = plan.find(path.str());
  return change == plan.end() || change->second.movedTo.empty() ? path : change->second.movedTo;
}

Tree applied(const Tree &tree, const Plan &plan) {
  Tree::Files changed;
  std::vector<std::string> removed;
  for (const auto &[path, change] : plan) {
    StringRef now = pathAfter(plan, path);
    if (change.isDeleted || now != path)
      removed.push_back(path);
    std::optional<Language> language =
        change.before && now == path ? change.before->language : languageOf(now);
    if (language && !change.isDeleted)
      changed.push_back(std::make_shared<SourceFile>(now.str(), change.after, *language));
  }
  return tree.with(changed, removed);
}

} // namespace thcm
