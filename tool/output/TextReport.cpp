#include "tool/output/Report.h"

#include "tool/support/Files.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

namespace thcm {
namespace {

using Colors = llvm::raw_ostream::Colors;

constexpr size_t LongestLineShown = 400, Screen = 40, FewestKindsShown = 3, FamilyWidth = 10;
constexpr Status Statuses[] = {Status::Exact, Status::Review, Status::Manual, Status::Hazard};

Colors colorOf(Status status) {
  constexpr Colors ByStatus[] = {Colors::GREEN, Colors::YELLOW, Colors::RED, Colors::MAGENTA};
  return ByStatus[static_cast<int>(status)];
}

std::string counted(size_t count, StringRef noun) {
  return (llvm::Twine(count) + " " + noun + (count == 1 ? "" : "s")).str();
}

void printSource(llvm::raw_ostream &out, const SourceFile &file, Range range) {
  Position position = file.position(range.begin);
  StringRef line = file.slice(file.lineAt(range.begin)).rtrim("\r\n");
  if (line.size() > LongestLineShown || line.contains('\0'))
    return;
  out << llvm::format("%5u | ", position.line) << printable(line) << "\n      | ";
  StringRef before = line.take_front(position.column - 1);
  for (char c : before)
    out << (c == '\t' ? '\t' : ' ');
  size_t width = std::min<size_t>(range.end - range.begin, line.size() - before.size());
  out.changeColor(Colors::GREEN) << '^' << std::string(std::max<size_t>(width, 1) - 1, '~');
  out.resetColor() << '\n';
}

void printHeading(llvm::raw_ostream &out, const Tree &tree, StringRef prefix,
                  const Finding &finding) {
  const SourceFile &file = tree.file(finding.file);
  Position position = file.position(finding.range.begin);
  out.changeColor(Colors::SAVEDCOLOR, /*Bold=*/true)
      << printable(joinPath(prefix, finding.file)) << ':' << position.line << ':' << position.column
      << ": ";
  out.changeColor(colorOf(finding.status), /*Bold=*/true) << toString(finding.status) << ": ";
  out.resetColor() << printable(finding.message) << " [" << finding.rule << ']';
}

void printRepeats(llvm::raw_ostream &out, const Tree &tree, ArrayRef<const Finding *> repeats) {
  constexpr size_t MostShown = 12;
  out << "      = the same at line" << (repeats.size() == 1 ? "" : "s");
  for (const Finding *repeat : repeats.take_front(MostShown))
    out << (repeat == repeats.front() ? " " : ", ")
        << tree.file(repeat->file).position(repeat->range.begin).line;
  if (repeats.size() > MostShown)
    out << " and " << repeats.size() - MostShown << " more";
  out << '\n';
}

void printEvery(const Port &port, StringRef prefix, Status status, llvm::raw_ostream &out) {
  using Key = std::tuple<StringRef, StringRef, StringRef>;
  llvm::MapVector<Key, std::vector<const Finding *>> groups;
  for (const Finding &finding : port.findings)
    if (finding.status == status)
      groups[{finding.file, finding.rule, finding.message}].push_back(&finding);
  for (ArrayRef<const Finding *> group : llvm::make_second_range(groups)) {
    printHeading(out, port.tree, prefix, *group.front());
    printSource(out << '\n', port.tree.file(group.front()->file), group.front()->range);
    if (group.size() > 1)
      printRepeats(out, port.tree, group.drop_front());
  }
}

/// "12 exact, 1 review".
std::string tally(ArrayRef<const Finding *> findings) {
  std::vector<std::string> parts;
  for (Status status : Statuses)
    if (auto count = llvm::count_if(findings, [&](auto *one) { return one->status == status; }))
      parts.push_back(std::to_string(count) + " " + toString(status).str());
  return llvm::join(parts, ", ");
}

void printFiles(const Plan &plan, llvm::raw_ostream &out) {
  size_t moved = 0, deleted = 0;
  std::vector<StringRef> added;
  for (const auto &[path, change] : plan) {
    moved += !change.movedTo.empty();
    deleted += change.isDeleted;
    if (!change.before)
      added.push_back(path);
  }
  std::vector<std::string> parts = {"changes " +
                                    counted(plan.size() - added.size() - moved - deleted, "file")};
  if (moved > 0)
    parts.push_back("renames " + std::to_string(moved));
  if (deleted > 0)
    parts.push_back("deletes " + std::to_string(deleted));
  if (!added.empty()) {
    StringRef folder = added.front();
    for (StringRef path : added)
      while (!path.starts_with(folder))
        folder = llvm::sys::path::parent_path(folder);
    parts.push_back("adds " + std::to_string(added.size()) + (folder.empty() ? "" : " at ") +
                    printable(folder));
  }
  out << "The port " << llvm::join(llvm::drop_end(parts), ", ") << (parts.size() > 1 ? " and " : "")
      << parts.back() << ".\n";
}

} // namespace

void printUnchecked(ArrayRef<Omission> omitted, llvm::raw_ostream &out, bool isBrief) {
  constexpr size_t MostCauses = 3;
  llvm::MapVector<StringRef, std::vector<StringRef>> byCause;
  for (const Omission &omission : omitted)
    if (omission.kind == Omission::Unchecked)
      byCause[omission.why].emplace_back(omission.path);
  const size_t shown = isBrief && byCause.size() > MostCauses ? MostCauses - 1 : byCause.size();
  for (const auto &[why, paths] : byCause.getArrayRef().take_front(shown))
    out << "Not checked: " << printable(paths.front())
        << (paths.size() > 1 ? " and " + std::to_string(paths.size() - 1) + " more" : "") << " ("
        << printable(why) << ").\n";
  if (shown < byCause.size())
    out << "Not checked: more files, for " << byCause.size() - shown
        << " other causes that --verbose names.\n";
}

void printFindings(const Port &port, StringRef prefix, llvm::raw_ostream &out) {
  // What needs a person comes last, where a terminal leaves it in view.
  for (Status status : {Status::Exact, Status::Hazard, Status::Review, Status::Manual})
    printEvery(port, prefix, status, out);
}

void printBrief(const Port &port, StringRef prefix, size_t otherLines, llvm::raw_ostream &out) {
  printEvery(port, prefix, Status::Manual, out);
  llvm::MapVector<std::pair<Status, StringRef>, std::vector<const Finding *>> kinds;
  for (Status status : {Status::Review, Status::Hazard})
    for (const Finding &finding : port.findings)
      if (finding.status == status)
        kinds[{status, finding.rule}].push_back(&finding);
  std::map<StringRef, std::vector<const Finding *>> families;
  for (const Finding &finding : port.findings)
    families[finding.rule.split('/').first].push_back(&finding);

  // A blank line goes before the families, and one after.
  const size_t taken = otherLines + families.size() + 2;
  const size_t room = std::max(Screen, taken + FewestKindsShown) - taken;
  const size_t shown = kinds.size() <= room ? kinds.size() : room - 1;
  for (const auto &[kind, alike] : kinds.getArrayRef().take_front(shown)) {
    printHeading(out, port.tree, prefix, *alike.front());
    out << (alike.size() > 1 ? ", and " + std::to_string(alike.size() - 1) + " more" : "") << '\n';
  }
  if (shown < kinds.size())
    out << counted(kinds.size() - shown, "more rule")
        << " ask for a look. --verbose lists every finding.\n";
  if (port.count(Status::Exact) < port.findings.size())
    out << '\n';
  for (const auto &[family, findings] : families)
    out << "  " << llvm::left_justify(family, FamilyWidth) << ' ' << tally(findings) << '\n';
  if (!families.empty())
    out << '\n';
}

static void printVerdict(const Port &port, llvm::raw_ostream &out) {
  if (port.findings.empty()) {
    out << "Nothing to port.\n";
    return;
  }
  out << counted(port.findings.size(), "finding") << ':';
  for (Status status : Statuses)
    out << (status == Status::Exact ? " " : ", ") << port.count(status) << ' ' << toString(status);
  out << ".\n";
}

void printSummary(const Port &port, Detail detail, llvm::raw_ostream &out) {
  if (detail != Detail::Verdict)
    printUnchecked(port.omitted, out, detail == Detail::Brief);
  printVerdict(port, out);
  if (detail != Detail::Verdict && !port.plan.empty())
    printFiles(port.plan, out);
}

} // namespace thcm
