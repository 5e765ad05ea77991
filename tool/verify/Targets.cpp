#include "tool/verify/Targets.h"

#include "tool/verify/CallGraph.h"

namespace thcm::verification {
namespace {

/// What stands in the way of a site, as far as its tokens and its finding tell.
std::string obstacleTo(const Subject &subject, const Site &site) {
  const Finding &finding = *site.finding;
  const Tree &tree = subject.legacy;
  const auto usesTorch = [&](const Unit &unit) {
    return unit.usesTorch && unit.files.contains(&tree.file(finding.file));
  };
  if (!isPointwise(finding))
    return "the harness covers only the pointwise rules";
  if (subject.ownPort && !finding.isPorted())
    return "it is not ported: " + finding.message;
  if (tree.holdsThc())
    return "the tree holds its own THC, and the harness builds only over the reference THC";
  if (llvm::any_of(tree.units(), usesTorch) || tree.unitFor(tree.file(finding.file)).usesTorch)
    return "it is compiled against PyTorch, and the harness passes only THC's tensor structs";
  if (!site.call)
    return "a macro builds the call, so there is no place for its probe";
  return "";
}

std::vector<Site> sitesOf(const Subject &subject) {
  std::vector<Site> sites;
  for (const Finding &finding : subject.findings) {
    const SourceFile *file = subject.legacy.find(finding.file);
    Site site{&finding, file ? file->position(finding.range.begin) : Position{1, 1}};
    if (isPointwise(finding))
      if (size_t token = file->tokenAt(finding.range.begin); file->is(token, tok::raw_identifier))
        site.call = callOf(mentionAt(*file, token));
    // Such as the removal of a using-declaration, which has nothing to run.
    if (isPointwise(finding) && finding.isPorted() && !site.call)
      continue;
    site.obstacle = obstacleTo(subject, site);
    sites.push_back(std::move(site));
  }
  return sites;
}

class Router {
public:
  Router(const CallGraph &graph, std::vector<Site> sites)
      : targets{std::move(sites)}, graph(graph) {
    for (auto [index, site] : llvm::enumerate(targets.sites))
      if (site.obstacle.empty())
        route(index, site);
    for (const Entry &entry : targets.entries)
      complete &= graph.addUnitsOf(entry.function, targets.units);
  }

  Targets targets;
  /// False if units that the graph has not seen may hold a caller or a definition that is needed.
  bool complete = true;

private:
  void route(size_t index, Site &site) {
    site.obstacle = "the tree's default configuration does not compile it";
    bool reached = false;
    for (const Definition *holder : graph.holdersOf(site.call->key())) {
      std::set<std::string> dtypes;
      for (const LegacyCall &call : holder->calls)
        if (call.key == site.call->key())
          dtypes.insert(call.dtype);
      site.dtypes.insert(dtypes.begin(), dtypes.end());

      CallGraph::Definitions functions = graph.entriesFor(*holder);
      for (const Definition *function : functions) {
        Entry &entry = entryFor(*function);
        entry.sites.insert(index);
        entry.dtypes.insert(dtypes.begin(), dtypes.end());
      }
      reached |= !functions.empty();
      complete &= !functions.empty();
      site.obstacle = holder->name + " " + holder->uncallable +
                      ", and no function that the harness can call leads to it";
    }
    if (reached)
      site.obstacle.clear();
  }

  Entry &entryFor(const Definition &function) {
    auto [place, isNew] = entryIndex.try_emplace(function.symbol, targets.entries.size());
    if (isNew)
      targets.entries.push_back({function});
    return targets.entries[place->second];
  }

  const CallGraph &graph;
  llvm::StringMap<size_t> entryIndex;
};

} // namespace

Expected<Targets> findTargets(const Subject &subject, const FrontendOptions &options) {
  const Tree &tree = subject.legacy;
  const std::vector<Site> sites = sitesOf(subject);
  std::vector<const Unit *> holding, others;
  for (const Unit &unit : tree.units()) {
    const auto holds = [&](const Site &site) {
      return site.obstacle.empty() && unit.files.contains(site.call->file);
    };
    if (!unit.usesTorch)
      (llvm::any_of(sites, holds) ? holding : others).push_back(&unit);
  }

  // Most sites need only the units that hold them, so the others are parsed only if some do not.
  Frontend frontend(options, subject.flags);
  CallGraph graph;
  if (Error error = graph.parse(tree, holding, frontend))
    return error;
  if (Router router(graph, sites); router.complete)
    return std::move(router.targets);
  if (Error error = graph.parse(tree, others, frontend))
    return error;
  return std::move(Router(graph, sites).targets);
}

} // namespace thcm::verification
