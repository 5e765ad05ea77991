#include "tool/output/Review.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace thcm {
namespace {

namespace json = llvm::json;

std::string asUtf8(StringRef bytes) { return jsonText(bytes).getAsString().value_or("").str(); }

std::string withoutReturns(std::string text) {
  std::erase(text, '\r');
  return text;
}

/// The finding behind an edit that the plan added: a deletion, an include or a bundled header.
const Finding *causeOf(const Edit &edit, const FileChange &change, ArrayRef<Finding> findings) {
  auto isDeletion = [&](const Move &move) { return move.from == edit.file && move.to.empty(); };
  auto isNeeded = [&](const Need &need) {
    return change.before ? StringRef(edit.text).contains(llvm::sys::path::filename(need.header))
                         : need.isBundled();
  };
  // The first finding with the best claim.
  return std::ranges::max_element(findings, {}, [&](const Finding &finding) {
    return std::tuple(llvm::any_of(finding.moves, isDeletion),
                      llvm::any_of(finding.needs, isNeeded), finding.isPorted(),
                      finding.file == edit.file);
  });
}

} // namespace

void printReview(Format format, const Review &review, llvm::raw_ostream &out) {
  (format == Format::Html ? printHtmlReport : printSarifReport)(review, out);
}

std::string nameOfTree(StringRef folder) {
  llvm::SmallString<128> real;
  return llvm::sys::path::filename(llvm::sys::fs::real_path(folder, real) ? folder : real.str())
      .str();
}

std::vector<std::vector<Edit>> editsByFinding(const Port &port) {
  using Key = std::tuple<StringRef, unsigned, unsigned, std::string>;
  // The plan completes the text of a new file, and gives an edit the file's line endings.
  auto keyOf = [&](const Edit &edit) {
    return Key(edit.file, edit.range.begin, edit.range.end,
               port.tree.find(edit.file) ? withoutReturns(edit.text) : "");
  };
  std::map<Key, const Finding *> authors;
  for (const Finding &finding : port.findings)
    for (const Edit &edit : finding.edits)
      authors.try_emplace(keyOf(edit), &finding);

  std::vector<std::vector<Edit>> edits(port.findings.size());
  for (const FileChange &change : llvm::make_second_range(port.plan))
    for (const Edit &edit : change.edits) {
      auto author = authors.find(keyOf(edit));
      // A collage has no text until the plan writes it out.
      if (author == authors.end())
        author = authors.find(keyOf({edit.file, edit.range}));
      const Finding *finding =
          author == authors.end() ? causeOf(edit, change, port.findings) : author->second;
      edits[finding - port.findings.data()].push_back(edit);
    }
  return edits;
}

std::vector<const json::Object *> resultsByFinding(const Review &review) {
  using Key = std::tuple<std::string, std::string, int64_t, int64_t>;
  std::map<Key, const json::Object *> rows;
  if (const json::Array *all =
          review.verification ? review.verification->getArray("findings") : nullptr)
    for (const json::Value &value : *all) {
      const json::Object &row = *value.getAsObject();
      rows[Key(row.getString("rule").value_or(""), row.getString("file").value_or(""),
               row.getInteger("line").value_or(0), row.getInteger("column").value_or(0))] = &row;
    }
  std::vector<const json::Object *> results;
  results.reserve(review.port.findings.size());
  for (const Finding &finding : review.port.findings) {
    auto [line, column] = review.port.tree.file(finding.file).position(finding.range.begin);
    auto row = rows.find(Key(finding.rule, asUtf8(finding.file), line, column));
    results.push_back(row == rows.end() ? nullptr : row->second);
  }
  return results;
}

unsigned utf16Column(const SourceFile &file, unsigned offset) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(asUtf8(file.slice({file.lineAt(offset).begin, offset})), units);
  return units.size() + 1;
}

} // namespace thcm
