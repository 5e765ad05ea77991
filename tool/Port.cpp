#include "tool/Port.h"

#include "matchers/core/PipelineRules.h"
#include "tool/discover/Discover.h"
#include "tool/frontend/Python.h"
#include "tool/plan/Recheck.h"

namespace thcm {
namespace {

/// Clang's lexer sees no tokens in these, so without a word they would look free of THC.
std::vector<Finding> unreadableFiles(const Tree &tree) {
  std::vector<Finding> findings;
  for (const SourceFile &file : tree.files()) {
    if (!file.isCode() || file.text.find('\0') == std::string::npos)
      continue;
    Finding finding{ParseErrorRule, file.path};
    bool isUtf16 = file.text.starts_with("\xFF\xFE") || file.text.starts_with("\xFE\xFF");
    findings.push_back(finding.manual(
        isUtf16 ? "this file is UTF-16, which compilers do not read; save it as UTF-8"
                : "this file holds zero bytes, so it is binary or UTF-16; save it as UTF-8 text"));
  }
  return findings;
}

Error parseAndPlan(Port &port, const Census &census, const PortOptions &options) {
  auto python = readPython(port.tree);
  if (!python)
    return python.takeError();
  auto flags = Flags::load(port.tree, options.frontend.flags, *python);
  if (!flags)
    return flags.takeError();
  Frontend frontend(options.frontend, std::move(*flags));
  auto seen = survey(port.tree, census, options.rules, frontend);
  if (!seen)
    return seen.takeError();
  seen->facts.merge(python->pack());

  // Each round that fails withdraws a finding, so this ends.
  Recheck recheck(port.tree, *seen, frontend);
  for (bool accepted = false; !accepted;) {
    if (Error error = propose(port.tree, census, options.rules, &seen->facts, recheck.vetoes())
                          .moveInto(port.findings))
      return error;
    port.plan = planFor(port.tree, port.findings);
    if (Error error = recheck.accepts(port.plan, port.findings).moveInto(accepted))
      return error;
  }
  llvm::append_range(port.findings, recheck.remainingErrors(port.findings));
  port.facts = std::move(seen->facts);
  return Error::success();
}

} // namespace

size_t Port::count(Status status) const {
  return llvm::count_if(findings, [&](const Finding &finding) { return finding.status == status; });
}

Expected<Port> portTree(Tree tree, const PortOptions &options) {
  Port port{std::move(tree)};
  Census census(port.tree, options.frontend.jobs);
  if (Error error =
          options.quick
              ? propose(port.tree, census, options.rules, nullptr, {}).moveInto(port.findings)
              : parseAndPlan(port, census, options))
    return error;
  llvm::append_range(port.findings, unreadableFiles(port.tree));
  llvm::sort(port.findings, [](const Finding &a, const Finding &b) {
    return std::tie(a.file, a.range.begin, a.rule, a.message) <
           std::tie(b.file, b.range.begin, b.rule, b.message);
  });
  return port;
}

Expected<Port> portTree(StringRef folder, const PortOptions &options) {
  auto tree = discover(folder, options.frontend.jobs);
  if (!tree)
    return tree.takeError();
  return portTree(std::move(*tree), options);
}

} // namespace thcm
