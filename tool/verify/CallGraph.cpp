#include "tool/verify/CallGraph.h"

namespace thcm::verification {

Error CallGraph::parse(const Tree &tree, ArrayRef<const Unit *> units, Frontend &frontend) {
  std::vector<Job> jobs;
  for (const Unit *unit : units)
    jobs.push_back({.main = unit->main->path, .isReal = true});
  auto parsed = frontend.parse("Reading functions", tree, jobs, {observeDefinitions});
  if (!parsed)
    return parsed.takeError();

  Facts facts;
  for (const Parsed &one : *parsed)
    facts.merge(one.facts);
  for (const Location &place : facts.places<Definition>())
    for (Definition &found : facts.at<Definition>(place)) {
      const Definition &definition = all.emplace_back(std::move(found));
      bySymbol[definition.symbol].push_back(&definition);
      for (const std::string &symbol : definition.uses)
        usersOf[symbol].push_back(&definition);
      for (const LegacyCall &call : definition.calls)
        holders[call.key].push_back(&definition);
    }
  return Error::success();
}

CallGraph::Definitions CallGraph::holdersOf(const Location &key) const {
  auto found = holders.find(key);
  return found == holders.end() ? Definitions() : found->second;
}

const Definition *CallGraph::resolve(const Definition &user, StringRef symbol) const {
  const Definition *best = nullptr;
  for (const Definition *candidate : bySymbol.lookup(symbol))
    if (!best || candidate->unit == user.unit)
      best = candidate;
  return best;
}

CallGraph::Definitions CallGraph::entriesFor(const Definition &holder) const {
  Definitions entries;
  llvm::SetVector<const Definition *> reached;
  reached.insert(&holder);
  for (size_t next = 0; next < reached.size(); ++next)
    if (const Definition *definition = reached[next]; definition->uncallable.empty())
      entries.push_back(definition);
    else
      reached.insert_range(usersOf.lookup(definition->symbol));
  return entries;
}

bool CallGraph::addUnitsOf(const Definition &entry, std::set<std::string> &units) const {
  bool complete = true;
  llvm::SetVector<const Definition *> reached;
  reached.insert(&entry);
  for (size_t next = 0; next < reached.size(); ++next) {
    const Definition &user = *reached[next];
    units.insert(user.unit);
    for (const std::string &symbol : user.uses)
      if (const Definition *used = resolve(user, symbol))
        reached.insert(used);
      else
        complete = false;
  }
  return complete;
}

} // namespace thcm::verification
