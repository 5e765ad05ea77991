#include "tool/output/Report.h"

namespace thcm {

namespace json = llvm::json;

json::Value jsonText(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

json::Object jsonReport(const Port &port) {
  json::Array findings, changed, added, moved, deleted, skipped, unchecked;
  for (const Finding &finding : port.findings) {
    Position position = port.tree.file(finding.file).position(finding.range.begin);
    findings.push_back(json::Object{{"rule", finding.rule},
                                    {"file", jsonText(finding.file)},
                                    {"line", position.line},
                                    {"column", position.column},
                                    {"status", toString(finding.status)},
                                    {"message", jsonText(finding.message)}});
  }
  for (const auto &[path, change] : port.plan)
    if (!change.movedTo.empty())
      moved.push_back(json::Object{{"from", jsonText(path)}, {"to", jsonText(change.movedTo)}});
    else
      (change.isDeleted ? deleted : change.before ? changed : added).push_back(jsonText(path));
  for (const Omission &omission : port.omitted)
    if (omission.kind != Omission::Refused)
      (omission.kind == Omission::Unchecked ? unchecked : skipped)
          .push_back(
              json::Object{{"file", jsonText(omission.path)}, {"why", jsonText(omission.why)}});
  json::Object summary;
  for (Status status : {Status::Exact, Status::Review, Status::Manual, Status::Hazard})
    summary[toString(status)] = port.count(status);
  return json::Object{{"schema", 1},
                      {"findings", std::move(findings)},
                      {"summary", std::move(summary)},
                      {"changed_files", std::move(changed)},
                      {"added_files", std::move(added)},
                      {"moved_files", std::move(moved)},
                      {"deleted_files", std::move(deleted)},
                      {"skipped_files", std::move(skipped)},
                      {"unchecked_files", std::move(unchecked)},
                      {"suppressed", port.suppressed}};
}

} // namespace thcm
