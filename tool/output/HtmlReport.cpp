// The review page. This gathers its data; the files in page/ draw it.
#include "matchers/core/Template.h"
#include "tool/census/RuleSet.h"
#include "tool/output/Review.h"
#include "tool/support/Resources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SHA256.h"

namespace thcm {
namespace {

namespace json = llvm::json;

constexpr StringRef PageFolder = "tool/output/page";
constexpr StringRef Scripts[] = {"diff.js", "view.js", "summary.js", "files.js", "main.js"};

/// The files that the page shows, and the index of each.
using FileIndex = std::map<std::string, size_t>;

FileIndex indexFiles(const Port &port) {
  FileIndex index;
  for (const auto &[path, change] : port.plan)
    index.try_emplace(path);
  for (const Finding &finding : port.findings)
    index.try_emplace(finding.file);
  for (auto [number, entry] : llvm::enumerate(index))
    entry.second = number;
  return index;
}

json::Value fileData(const Port &port, const std::string &path) {
  const SourceFile *before = port.tree.find(path);
  auto change = port.plan.find(path);
  bool changes = change != port.plan.end();
  bool isBundled = !before && std::any_of(llvm::sys::path::begin(path), llvm::sys::path::end(path),
                                          [](StringRef folder) { return isBundledFolder(folder); });
  return json::Object{{"path", jsonText(path)},
                      {"before", before ? jsonText(before->text) : nullptr},
                      {"after", changes ? jsonText(change->second.after) : nullptr},
                      {"movedTo", jsonText(changes ? change->second.movedTo : "")},
                      {"isDeleted", changes && change->second.isDeleted},
                      {"isBundled", isBundled}};
}

/// The file, line and first new line of each edit that is too far from its finding, or from the
/// edit before it, for one note to explain both.
json::Array distantEdits(const Tree &tree, const FileIndex &index, const Finding &finding,
                         ArrayRef<Edit> edits) {
  constexpr int Near = 3;
  auto lineOf = [&](StringRef path, unsigned offset) {
    return tree.find(path) ? static_cast<int>(tree.file(path).position(offset).line) : 1;
  };
  json::Array places;
  const Edit *previous = nullptr;
  for (const Edit &edit : edits) {
    int line = lineOf(edit.file, edit.range.begin);
    auto isNear = [&](StringRef path, Range range) {
      return path == edit.file && line >= lineOf(path, range.begin) - Near &&
             line <= lineOf(path, range.end) + Near;
    };
    if (!isNear(finding.file, finding.range) &&
        !(previous && isNear(previous->file, previous->range)))
      places.push_back(
          json::Array{index.at(edit.file), line,
                      jsonText(StringRef(edit.text).ltrim().split('\n').first.rtrim())});
    previous = &edit;
  }
  return places;
}

json::Value pageData(const Review &review) {
  const Port &port = review.port;
  const FileIndex index = indexFiles(port);
  json::Array files, findings;
  json::Object rules;
  for (const auto &[path, number] : index)
    files.push_back(fileData(port, path));
  for (auto [finding, edits, result] :
       llvm::zip_equal(port.findings, editsByFinding(port), resultsByFinding(review))) {
    const SourceFile &file = port.tree.file(finding.file);
    unsigned end = std::min(finding.range.end, file.lineAt(finding.range.begin).end - 1);
    findings.push_back(
        json::Object{{"rule", finding.rule},
                     {"status", toString(finding.status)},
                     {"message", jsonText(finding.message)},
                     {"file", index.at(finding.file)},
                     {"line", file.position(finding.range.begin).line},
                     {"column", utf16Column(file, finding.range.begin)},
                     {"endColumn", utf16Column(file, end)},
                     {"edits", distantEdits(port.tree, index, finding, edits)},
                     {"result", result ? json::Value(json::Object(*result)) : nullptr}});
    const Rule &rule = *findRule(finding.rule);
    rules.try_emplace(rule.name, json::Object{{"summary", rule.summary},
                                              {"why", rule.why},
                                              {"before", rule.before},
                                              {"after", rule.after},
                                              {"limits", rule.limits}});
  }
  json::Object data{{"name", jsonText(review.name)}, {"isOwnPort", review.isOwnPort},
                    {"suppressed", port.suppressed}, {"isEstimate", review.isEstimate},
                    {"files", std::move(files)},     {"findings", std::move(findings)},
                    {"rules", std::move(rules)}};
  if (review.verification) {
    json::Object verification = *review.verification;
    verification.erase("findings");
    data["verification"] = std::move(verification);
  }
  return data;
}

} // namespace

void printHtmlReport(const Review &review, llvm::raw_ostream &out) {
  llvm::StringMap<StringRef> parts;
  for (const Resource &resource : resourcesUnder(PageFolder))
    parts[resource.path] = resource.text;
  std::string script;
  for (StringRef name : Scripts)
    script += parts.at(name);
  // With no "<" in it, nothing from the tree can end the element that holds the data.
  std::string data = llvm::formatv("{0}", pageData(review));
  data = llvm::join(llvm::split(data, '<'), "\\u003c");
  std::string hash = llvm::encodeBase64(llvm::SHA256::hash(llvm::arrayRefFromStringRef(script)));
  out << renderTemplate(parts.at("page.html.mustache"),
                        json::Object{{"style", parts.at("page.css")},
                                     {"script", std::move(script)},
                                     {"scriptHash", std::move(hash)},
                                     {"data", std::move(data)}});
}

} // namespace thcm
