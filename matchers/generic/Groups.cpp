#include "matchers/generic/Groups.h"

namespace thcm::generic {
namespace {

bool isBlank(const SourceFile &file, Range range) { return file.slice(range).trim().empty(); }

/// The file's last line goes with the line break before it, so that the file ends as it did.
Range asLastLines(const RuleContext &context, const SourceFile &file, Range lines) {
  auto begin = static_cast<unsigned>(file.slice({0, lines.begin}).rtrim().size());
  if (begin == 0 || context.isEdited({file.path, begin}) ||
      context.isEdited({file.path, lines.begin - 1}))
    return lines;
  unsigned end = file.tokens.back().end;
  bool namesTest = file.slice({end, lines.end}).contains("TH");
  return {begin,
          namesTest ? static_cast<unsigned>(file.slice({0, lines.end}).rtrim().size()) : end};
}

} // namespace

const Directive &Group::endif() const {
  return file->directives[file->tokens[tokens(branches.back()).second].directive];
}

std::pair<size_t, size_t> Group::tokens(int branch) const {
  return {directive(branch).last + 1, file->tokenAt(file->branches[branch].body.end)};
}

bool Group::testsDtype() const {
  return llvm::any_of(branches, [&](int branch) {
    return file->slice(file->span(directive(branch))).contains("_REAL_IS_");
  });
}

std::vector<Range> Group::linesAround(int kept) const {
  if (kept == None)
    return {linesOf(*file, file->span(opening().first, endif().last))};
  return {linesOf(*file, file->span(opening().first, directive(kept).last)),
          linesOf(*file, file->span(tokens(kept).second, endif().last))};
}

std::vector<Group> groupsOf(const SourceFile &file) {
  std::vector<Group> groups;
  std::vector<size_t> groupOf;
  for (auto [index, branch] : llvm::enumerate(file.branches)) {
    groupOf.push_back(branch.previous == None ? groups.size() : groupOf[branch.previous]);
    if (branch.previous == None)
      groups.push_back({&file});
    groups[groupOf.back()].branches.push_back(static_cast<int>(index));
  }
  std::erase_if(groups, [&](const Group &group) {
    return file.branches[group.branches.back()].body.end == file.text.size();
  });
  return groups;
}

std::vector<size_t> splitCallees(const Group &group) {
  const SourceFile &file = *group.file;
  auto [model, modelEnd] = group.tokens(group.branches.front());
  if (!file.is(modelEnd - 1, tok::l_paren) && !file.is(modelEnd - 1, tok::comma))
    return {};
  std::vector<size_t> callees;
  for (int branch : group.branches) {
    auto [first, end] = group.tokens(branch);
    if (end - first != modelEnd - model || !file.is(first + 1, tok::l_paren))
      return {};
    for (size_t i = 1; first + i < end; ++i)
      if (file.spelling(first + i) != file.spelling(model + i))
        return {};
    callees.push_back(first);
  }
  return callees;
}

Range linesOf(const SourceFile &file, Range code) {
  return {file.lineAt(code.begin).begin, file.lineAt(code.end - 1).end};
}

void removeLines(const RuleContext &context, Finding &finding, ArrayRef<Range> lines) {
  const SourceFile &file = context.tree().file(finding.file);
  std::vector<Range> merged;
  for (Range range : lines)
    if (!merged.empty() && isBlank(file, {merged.back().end, range.begin}))
      merged.back().end = range.end;
    else
      merged.push_back(range);
  for (Range range : merged) {
    if (range.end >= file.tokens.back().end) {
      finding.remove(asLastLines(context, file, range));
      continue;
    }
    if (range.begin <= file.tokens.front().begin || isBlank(file, file.lineAt(range.begin - 1)))
      while (isBlank(file, file.lineAt(range.end)) && !context.isEdited({file.path, range.end}))
        range.end = file.lineAt(range.end).end;
    finding.remove(range);
  }
}

} // namespace thcm::generic
