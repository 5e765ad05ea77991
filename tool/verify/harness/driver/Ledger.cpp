#include "Ledger.h"

#include <algorithm>

namespace harness {
namespace {

/// From the least telling reason for a site's not being exercised to the most.
enum Rank { RaisedBefore = 1, VoidBefore, NoElements, RaisedAfter, VoidAfter, Unseen, CannotRun };

/// The site's dtypes that have been verified, or those that have not.
std::string listDtypes(const Site &site, const Ledger::Record &record, bool verified) {
  std::string list;
  for (const DType &dtype : dtypes())
    if (verified ? record.calls.count(dtype.name) != 0
                 : !record.calls.count(dtype.name) &&
                       std::count(site.dtypes.begin(), site.dtypes.end(), dtype.name) != 0)
      list += (list.empty() ? "" : ", ") + std::string(dtype.name);
  return list;
}

} // namespace

std::string Difference::describe() const {
  return std::string(entries()[call.entry].name) + " (" + call.dtypeName() + ", " + call.layout +
         "): " + trial.subject.str() + trial.index.str() + " is " + trial.legacy.str() +
         " in the legacy code, but in the port " + trial.ported.str();
}

void Ledger::note(int site, int rank, const std::string &obstacle) {
  Record &record = records[site];
  if (rank > record.obstacleRank) {
    record.obstacleRank = rank;
    record.obstacle = obstacle;
  }
}

void Ledger::add(const Case &call, const Trial &trial) {
  const std::vector<int> &targets = entries()[call.entry].sites;
  const std::string reason = trial.reason.str();
  Tally &tally = tallies[call.entry];
  tally.compared += trial.compared();
  if (trial.verdict == Trial::Different) {
    tally.differs = true;
    std::set<int> blamed;
    for (const Trial::Reach &reach : trial.reaches())
      blamed.insert(reach.site);
    if (blamed.empty())
      blamed.insert(targets.begin(), targets.end());
    for (const int site : blamed) {
      std::vector<Difference> &known = records[site].differences;
      if (known.empty() || known.back().call.entry != call.entry)
        known.push_back({call, trial});
    }
    return;
  }

  // An operator's calls are not guesses, so none may be left out.
  if (entries()[call.entry].isOperator() && !trial.compared())
    note(targets.front(), Unseen, reason);
  for (const int site : targets)
    if (trial.verdict != Trial::Same)
      note(site, trial.verdict == Trial::Impossible ? CannotRun : VoidBefore, reason);
    else if (!trial.returned)
      note(site, RaisedBefore, "no generated call reached it; some raised \"" + reason + '"');
  for (const auto &[site, dtype] : trial.reaches())
    if (!trial.compared())
      note(site, trial.verdict == Trial::Unseen ? Unseen : VoidAfter, reason);
    else if (!trial.returned)
      note(site, RaisedAfter, "the calls that reached it raised errors, such as \"" + reason + '"');
    else if (!dtype)
      note(site, NoElements, "no generated call gave it elements to work on");
    else {
      ++records[site].calls[dtype->name];
      tally.worked = true;
    }
}

const Entry *Ledger::idleFunction(size_t site) const {
  for (size_t i = 0; i < tallies.size(); ++i)
    if (const Entry &entry = entries()[i];
        entry.isOperator() && entry.sites.front() == static_cast<int>(site) && !tallies[i].worked)
      return &entry;
  return nullptr;
}

bool Ledger::isBlocked(size_t site) const {
  return standingOf(site) == Standing::NotExercised && records[site].obstacleRank >= VoidAfter;
}

Standing Ledger::standingOf(size_t site) const {
  const Record &record = records[site];
  if (!record.differences.empty())
    return Standing::Different;
  const bool complete = !idleFunction(site) && record.obstacleRank < Unseen &&
                        !record.calls.empty() && listDtypes(sites()[site], record, false).empty();
  return complete ? Standing::Verified : Standing::NotExercised;
}

std::string Ledger::explain(size_t site) const {
  const Record &record = records[site];
  const Site &known = sites()[site];
  if (!record.differences.empty())
    return record.differences.front().describe();
  if (const Entry *idle = idleFunction(site); idle && !isBlocked(site))
    return std::string("no call of ") + idle->name + " returned";

  int calls = 0;
  for (const auto &[dtype, count] : record.calls)
    calls += count;
  std::string agreed = "bit-identical in " + listDtypes(known, record, true) + " over " +
                       std::to_string(calls) + " calls";
  if (standingOf(site) == Standing::Verified)
    return agreed;
  std::string reason = record.obstacle.empty() ? "no generated call reached it" : record.obstacle;
  if (calls == 0)
    return reason;
  const std::string missing = listDtypes(known, record, false);
  return agreed + ", but in " + (missing.empty() ? "other calls" : missing) + ": " + reason;
}

} // namespace harness
