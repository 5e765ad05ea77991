#include "tool/Port.h"

#include "matchers/core/PipelineRules.h"
#include "tool/discover/Discover.h"
#include "tool/frontend/Fork.h"
#include "tool/frontend/Python.h"
#include "tool/plan/Ignored.h"
#include "tool/plan/Layout.h"
#include "tool/plan/MissingSources.h"
#include "tool/plan/Shields.h"
#include "tool/plan/Verdict.h"
#include "tool/stable/Retarget.h"

namespace thcm {
namespace {

/// A finding needs its file, so each source that was not read joins the tree as an empty one.
void reportRefused(Port &port) {
  Tree::Files standIns;
  for (const Omission &omission : port.omitted)
    if (omission.kind == Omission::Refused) {
      standIns.push_back(std::make_shared<SourceFile>(omission.path, "", Language::Shell));
      port.findings.push_back(Finding{ParseErrorRule, omission.path}.manual(omission.why));
    }
  if (!standIns.empty())
    port.tree = port.tree.with(standIns);
}

Error parseAndPlan(Port &port, Census &census, const Suppressions &suppressions,
                   const PortOptions &options) {
  auto python = readPython(port.tree, options.rules.getArrayRef());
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
  census.settle(port.tree, seen->facts);

  auto parser = [&](const Drafts &drafts) { return parseDrafts(port.tree, drafts, frontend); };
  // Each round that fails withdraws a finding or learns of a header, so this ends.
  Recheck recheck(port.tree, *seen, frontend);
  std::vector<Finding> shields;
  for (bool accepted = false; !accepted;) {
    if (Error error = propose(port.tree, census, options.rules, &seen->facts, recheck.vetoes(),
                              suppressions, parser)
                          .moveInto(port.findings))
      return error;
    port.plan = planFor(port.tree, port.findings);
    if (Error error = shieldsFor(port.tree, port.plan, port.findings, suppressions, frontend)
                          .moveInto(shields))
      return error;
    if (!shields.empty())
      port.plan = planFor(port.tree, llvm::to_vector_of<Finding, 0>(
                                         llvm::concat<const Finding>(shields, port.findings)));
    if (Error error = recheck.accepts(port.plan, port.findings).moveInto(accepted))
      return error;
  }
  llvm::append_range(port.findings, shields);
  auto isToBuild = [&](const SourceFile &main) { return mustBuild(census, options.rules, main); };
  if (Error error = giveVerdict({port.tree, port.plan, recheck, frontend, isToBuild}, port.findings,
                                port.omitted))
    return error;
  if (options.rules.making(Change::Headers))
    llvm::append_range(port.findings, missingSources(port.tree, seen->facts));
  llvm::append_range(port.findings, ignoredNewFiles(port.tree, port.plan, port.findings));
  layOut(port.tree, port.plan);
  port.facts = std::move(seen->facts);
  return Error::success();
}

} // namespace

size_t Port::count(Status status) const {
  return llvm::count_if(findings, [&](const Finding &finding) { return finding.status == status; });
}

Expected<Port> portTree(Tree tree, const PortOptions &options, std::vector<Omission> omitted) {
  PortOptions aten = options, stable = options;
  aten.rules.remove_if([](const Rule *rule) { return isForStableTarget(*rule); });
  stable.rules.set_subtract(aten.rules);
  Port port{.tree = std::move(tree), .omitted = std::move(omitted)};
  auto suppressions = Suppressions::read(port.tree, options.excludes);
  if (!suppressions)
    return suppressions.takeError();
  Census census(port.tree, aten.rules, options.frontend.jobs);
  if (Error error = options.quick
                        ? propose(port.tree, census, aten.rules, nullptr, {}, *suppressions)
                              .moveInto(port.findings)
                        : parseAndPlan(port, census, *suppressions, aten))
    return error;
  port.suppressed =
      std::erase_if(port.findings, [&](const Finding &found) { return suppressions->hide(found); });
  reportRefused(port);
  if (Error error = stable.rules.empty() ? Error::success() : retarget(port, stable))
    return error;
  llvm::sort(port.findings, [](const Finding &a, const Finding &b) {
    return std::tie(a.file, a.range.begin, a.rule, a.message) <
           std::tie(b.file, b.range.begin, b.rule, b.message);
  });
  return port;
}

Expected<Port> portTree(StringRef folder, const PortOptions &options) {
  auto found = discover(folder, options.excludes, options.frontend);
  if (!found)
    return found.takeError();
  return portTree(std::move(found->tree), options, std::move(found->omitted));
}

Expected<Tree> loadTree(StringRef folder, const PortOptions &options) {
  auto found = discover(folder, options.excludes, options.frontend);
  if (!found)
    return found.takeError();
  return std::move(found->tree);
}

} // namespace thcm
