// SARIF 2.1.0. Section numbers are those of the OASIS standard.
#include "tool/census/RuleSet.h"
#include "tool/output/Review.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"

namespace thcm {
namespace {

namespace json = llvm::json;

constexpr StringRef RootId = "SRCROOT";

std::string uriOf(StringRef path) {
  std::string uri;
  for (char c : path)
    uri += llvm::isAlnum(c) || StringRef("/-._~").contains(c) ? std::string(1, c)
                                                              : "%" + llvm::toHex(StringRef(&c, 1));
  return uri;
}

json::Object artifactLocation(StringRef path) {
  return json::Object{{"uri", uriOf(path)}, {"uriBaseId", RootId}};
}

/// A single brace would start a placeholder (3.11.5).
json::Object message(StringRef text) {
  std::string escaped;
  for (char c : text)
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  return json::Object{{"text", jsonText(escaped)}};
}

/// Lines and columns are for viewers. Bytes are exact in any encoding.
json::Object region(const SourceFile *file, Range range) {
  json::Object region{{"byteOffset", range.begin}, {"byteLength", range.end - range.begin}};
  region["startLine"] = file ? file->position(range.begin).line : 1;
  region["startColumn"] = file ? utf16Column(*file, range.begin) : 1;
  region["endLine"] = file ? file->position(range.end).line : 1;
  region["endColumn"] = file ? utf16Column(*file, range.end) : 1;
  return region;
}

json::Object fixOf(const Tree &tree, const Finding &finding, ArrayRef<Edit> edits) {
  llvm::MapVector<StringRef, json::Array> replacements;
  for (const Edit &edit : edits)
    replacements[edit.file].push_back(json::Object{
        {"deletedRegion", region(tree.find(edit.file), edit.range)},
        {"insertedContent", json::isUTF8(edit.text)
                                ? json::Object{{"text", edit.text}}
                                : json::Object{{"binary", llvm::encodeBase64(edit.text)}}}});
  json::Array changes;
  for (auto &[path, list] : replacements)
    changes.push_back(json::Object{{"artifactLocation", artifactLocation(path)},
                                   {"replacements", std::move(list)}});
  return json::Object{{"description", message(finding.message)},
                      {"artifactChanges", std::move(changes)}};
}

/// SARIF gives no order to the insertions that two fixes make at one place, so they become one.
void joinInsertions(const Plan &plan, std::vector<std::vector<Edit>> &editsByFinding) {
  std::map<Location, std::string> inserted;
  for (const auto &[path, change] : plan)
    for (const Edit &edit : change.edits)
      if (edit.range.empty())
        inserted[{path, edit.range.begin}] += edit.text;
  for (std::vector<Edit> &edits : editsByFinding) {
    for (Edit &edit : edits)
      if (edit.range.empty())
        edit.text = std::exchange(inserted[{edit.file, edit.range.begin}], "");
    std::erase_if(edits, [](const Edit &edit) { return edit.range.empty() && edit.text.empty(); });
  }
}

json::Object resultOf(const Tree &tree, const Finding &finding, ArrayRef<Edit> edits,
                      const json::Object *verified) {
  constexpr StringRef LevelByStatus[] = {"note", "warning", "error", "warning"};
  json::Object place{{"artifactLocation", artifactLocation(finding.file)},
                     {"region", region(&tree.file(finding.file), finding.range)}};
  json::Object properties{{"status", toString(finding.status)}};
  json::Object result{
      {"ruleId", finding.rule},
      {"level", LevelByStatus[static_cast<int>(finding.status)]},
      {"message", message(finding.message)},
      {"locations", json::Array{json::Object{{"physicalLocation", std::move(place)}}}}};
  if (!edits.empty())
    result["fixes"] = json::Array{fixOf(tree, finding, edits)};
  if (verified)
    properties["verify"] = json::Object(*verified);
  if (verified && verified->getString("verdict") == "different") {
    result["level"] = "error";
    result["message"] = message("the old and the new code differ: " +
                                verified->getString("message").value_or("").str());
  }
  result["properties"] = std::move(properties);
  return result;
}

json::Object descriptorOf(const Rule &rule) {
  json::Object descriptor{{"id", rule.name},
                          {"shortDescription", message(rule.summary)},
                          {"fullDescription", message((rule.summary + " " + rule.why).str())}};
  if (!rule.limits.empty())
    descriptor["help"] = message(rule.limits);
  return descriptor;
}

/// A fix can only replace text, so what becomes of whole files is said here.
json::Array artifactsOf(const Plan &plan) {
  json::Array artifacts;
  for (const auto &[path, change] : plan) {
    StringRef role = !change.before           ? "added"
                     : change.isDeleted       ? "deleted"
                     : change.movedTo.empty() ? "modified"
                                              : "renamed";
    json::Object artifact{{"location", artifactLocation(path)}, {"roles", json::Array{role}}};
    if (!change.movedTo.empty())
      artifact["properties"] = json::Object{{"renamedTo", uriOf(change.movedTo)}};
    artifacts.push_back(std::move(artifact));
  }
  return artifacts;
}

} // namespace

void printSarifReport(const Review &review, llvm::raw_ostream &out) {
  const Port &port = review.port;
  std::vector<std::vector<Edit>> allEdits = editsByFinding(port);
  joinInsertions(port.plan, allEdits);
  json::Array results, rules;
  llvm::StringMap<size_t> ruleIndex;
  for (auto [finding, edits, verified] :
       llvm::zip_equal(port.findings, allEdits, resultsByFinding(review))) {
    if (ruleIndex.try_emplace(finding.rule, rules.size()).second)
      rules.push_back(descriptorOf(*findRule(finding.rule)));
    json::Object result = resultOf(port.tree, finding, edits, verified);
    result["ruleIndex"] = ruleIndex.at(finding.rule);
    results.push_back(std::move(result));
  }
  json::Object driver{
      {"name", "thc-migrate"}, {"version", THCM_VERSION}, {"rules", std::move(rules)}};
  json::Object root{{"description", message("The tree, as it was before the port.")}};
  json::Object run{{"tool", json::Object{{"driver", std::move(driver)}}},
                   {"originalUriBaseIds", json::Object{{RootId, std::move(root)}}},
                   {"columnKind", "utf16CodeUnits"},
                   {"newlineSequences", json::Array{"\r\n", "\n", "\r"}},
                   {"artifacts", artifactsOf(port.plan)},
                   {"results", std::move(results)}};
  if (review.verification) {
    json::Object verification = *review.verification;
    verification.erase("findings");
    run["properties"] = json::Object{{"verify", std::move(verification)}};
  }
  out << llvm::formatv(
      "{0:2}\n",
      json::Value(json::Object{
          {"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                      "sarif-schema-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", json::Array{std::move(run)}}}));
}

} // namespace thcm
