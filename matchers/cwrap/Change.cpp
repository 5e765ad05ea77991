#include "matchers/cwrap/Change.h"

namespace thcm::cwrap {

void Change::replace(const SourceFile &file, Range range, const llvm::Twine &text) {
  edits.push_back({file.path, range, text.str()});
  gone[file.path].emplace_back(range, edits.back().text.empty());
}

void Change::insert(const SourceFile &file, unsigned offset, const llvm::Twine &text) {
  edits.push_back({file.path, {offset, offset}, text.str()});
}

void Change::cut(const SourceFile &file, Range code) {
  if (isGone({file.path, code.begin}))
    return;
  Range lines = withOwnLines(file, code);
  replace(file, lines, "");
  if (lines.begin != file.lineAt(lines.begin).begin)
    return;

  auto isBlank = [&](unsigned offset) { return file.slice(file.lineAt(offset)).trim().empty(); };
  auto cutAt = [&](unsigned offset) { return goneAround({file.path, offset}, /*onlyCuts=*/true); };
  unsigned before = lines.begin;
  while (before > 0 && cutAt(before - 1))
    before = cutAt(before - 1)->begin;
  if (before > 0 && !isBlank(before - 1))
    return;
  for (unsigned after = lines.end; after < file.text.size();) {
    if (!cutAt(after) && !isBlank(after))
      break;
    if (!cutAt(after))
      replace(file, file.lineAt(after), "");
    after = cutAt(after)->end;
  }
}

void Change::include(const SourceFile &file, const Operator &op) {
  constexpr StringRef Folder = "ATen/native/cuda/";
  std::string header = Folder.str() + op.stem() + ".h";
  auto anchor = llvm::find_if(file.includes, [](const Include &include) {
    return include.header.ends_with("LegacyTHFunctionsCUDA.h");
  });
  if (anchor == file.includes.end())
    anchor = file.includes.begin();
  unsigned offset = file.lineAt(0).begin;
  for (auto one = anchor; one != file.includes.end(); ++one) {
    if (one != anchor &&
        !(one->header.starts_with(Folder) && one->header.ends_with("Op.h") && one->header < header))
      break;
    offset = file.lineAt(file.span(file.directives[one->directive]).begin).end;
  }
  insert(file, offset, "#include <" + header + ">\n");
}

std::optional<Range> Change::goneAround(const Location &place, bool onlyCuts) const {
  if (auto ranges = gone.find(place.file); ranges != gone.end())
    for (auto [range, isCut] : ranges->second)
      if (range.contains(place.offset) && (isCut || !onlyCuts))
        return range;
  return std::nullopt;
}

} // namespace thcm::cwrap
