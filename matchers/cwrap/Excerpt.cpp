#include "matchers/cwrap/Excerpt.h"

#include "matchers/core/Dtypes.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::cwrap {
namespace {

bool isGuard(const SourceFile &file, int branch) {
  while (file.branches[branch].previous != None)
    branch = file.branches[branch].previous;
  const Directive &test = file.directives[file.branches[branch].directive];
  return test.name == "ifndef" && test.first == 0 && file.spelling(test.last + 2) == "define" &&
         file.spelling(test.last + 3) == file.spelling(test.last);
}

bool follows(const SourceFile &file, int branch, int earlier) {
  while (branch != None && branch != earlier)
    branch = file.branches[branch].previous;
  return branch != None;
}

} // namespace

std::vector<int> branchesAround(const Item &item) {
  const SourceFile &file = *item.file;
  std::vector<int> branches;
  for (int one = file.branchAt(item.range.begin); one != None; one = file.branches[one].parent)
    if (!isGuard(file, one))
      branches.insert(branches.begin(), one);
  return branches;
}

bool isDtypeTest(const SourceFile &file, int branch) {
  return isTaken(file, branch, allDtypes().front()).has_value();
}

void Excerpt::add(const Item &item, StringRef code) {
  std::vector<int> wanted = branchesAround(item);
  if (!keepsDtypeTests)
    std::erase_if(wanted, [&](int branch) { return isDtypeTest(*item.file, branch); });
  if (file != item.file)
    closeTo(0);
  file = item.file;

  size_t shared = std::ranges::mismatch(open, wanted).in1 - open.begin();
  if (shared < open.size() && shared < wanted.size() &&
      follows(*file, wanted[shared], open[shared])) {
    closeTo(shared + 1);
    enter(wanted[shared], open[shared]);
    ++shared;
  } else {
    closeTo(shared);
  }
  for (int branch : llvm::drop_begin(wanted, shared))
    enter(branch, None);
  open = wanted;
  text += withUnixLines(code) + (code.starts_with("#") ? "\n" : "\n\n");
}

std::string Excerpt::finish() {
  closeTo(0);
  return text;
}

void Excerpt::closeTo(size_t depth) {
  for (; open.size() > depth; open.pop_back())
    text += "#endif\n";
}

void Excerpt::enter(int branch, int from) {
  if (int previous = file->branches[branch].previous; previous != from)
    enter(previous, from);
  Range directive = file->span(file->directives[file->branches[branch].directive]);
  text += withUnixLines(file->slice(directive)) + "\n";
}

std::string withArguments(StringRef head, llvm::ArrayRef<std::string> items, StringRef indent) {
  // It leaves room for a " {" after it, or an indentation and a ";".
  constexpr size_t Longest = LineLimit - 3;
  std::string line = (head + "(" + llvm::join(items, ", ") + ")").str();
  std::string next = "\n" + indent.str();
  return line.size() <= Longest ? line
                                : (head + "(" + next + llvm::join(items, "," + next) + ")").str();
}

std::string withUnixLines(StringRef text) {
  std::string lines = text.str();
  std::erase(lines, '\r');
  return lines;
}

} // namespace thcm::cwrap
