#include "Explorer.h"

#include "Inputs.h"

#include <algorithm>

namespace harness {
namespace {

constexpr int SearchBudget = 3000;
/// Each crash costs a new process, and on a GPU a new context.
constexpr int CrashBudget = 8;
/// How many calls that end in the same place are kept to search on from.
constexpr size_t CallsPerEnding = 4;
/// How many calls that take the same path are varied, under different flags and integers.
constexpr size_t BasesPerPath = 2;

class Explorer {
public:
  Explorer(int entry, Worker &worker, Ledger &ledger)
      : entry(entry), worker(worker), ledger(ledger),
        unreached(entries()[entry].sites.begin(), entries()[entry].sites.end()) {}

  Exploration run() {
    if (entries()[entry].isOperator()) {
      for (const Case &call : operatorCases(entry))
        if (!abandoned())
          attempt(call);
      return result;
    }
    for (const Case &guess : firstGuesses(entry))
      if (!abandoned() && !likelyToCrash(guess))
        learn(guess, attempt(guess));
    search();
    crashes = 0;
    // The bases take turns, so that crashes under one of them do not starve the others.
    std::vector<std::vector<Case>> queues;
    for (const auto &[path, calls] : bases)
      for (const Case &base : calls)
        queues.push_back(variations(base));
    for (size_t turn = 0; !queues.empty() && turn < queues.front().size(); ++turn)
      for (const std::vector<Case> &queue : queues)
        if (!abandoned() && !likelyToCrash(queue[turn]))
          attempt(queue[turn]);
    return result;
  }

private:
  /// Sites, each with whether it did work.
  using Path = std::set<std::pair<int, bool>>;
  /// Where an error was raised, whether the call was void, and its path.
  using Ending = std::tuple<size_t, bool, Path>;

  bool abandoned() const { return hopeless || crashes >= CrashBudget; }

  std::set<size_t> zerosIn(const Case &call) const {
    const std::vector<Type> &types = entries()[entry].signature.parameters;
    std::set<size_t> zeros;
    for (size_t i = 0; i < types.size(); ++i)
      if (types[i].kind == Kind::Integer && call.arguments[i].number == 0)
        zeros.insert(i);
    return zeros;
  }

  /// The usual crash is a division by an integer argument.
  bool likelyToCrash(const Case &call) const {
    const std::set<size_t> zeros = zerosIn(call);
    return std::any_of(fatalZeros.begin(), fatalZeros.end(), [&](const std::set<size_t> &fatal) {
      return std::includes(zeros.begin(), zeros.end(), fatal.begin(), fatal.end());
    });
  }

  Trial attempt(const Case &call) {
    Trial trial = worker.run(call);
    ledger.add(call, trial);
    crashes += trial.crashed;
    // A port that crashes or hangs is different already, and each repeat would be slow.
    hopeless = trial.verdict == Trial::Impossible || (trial.crashed && trial.compared());
    if (trial.compared())
      ++result.compared;
    else
      result.obstacle = trial.reason.str();
    if (trial.verdict == Trial::Different)
      result.differences.push_back({call, trial});
    return trial;
  }

  /// Keeps a call that got somewhere new, to search on from it or to vary it.
  void learn(const Case &call, const Trial &trial) {
    Path path;
    for (const auto &[site, dtype] : trial.reaches())
      path.emplace(site, dtype != nullptr);
    if (!trial.crashed)
      remember(call, {trial.raisedAt, trial.verdict == Trial::Void, path});
    else if (!zerosIn(call).empty())
      fatalZeros.push_back(zerosIn(call));

    const bool worked =
        std::any_of(path.begin(), path.end(), [](const auto &step) { return step.second; });
    if (!worked || !trial.returned || !trial.compared())
      return;
    for (const auto &[site, didWork] : path)
      if (didWork)
        unreached.erase(site);
    std::vector<Case> &alike = bases[path];
    if (alike.empty() || (alike.size() < BasesPerPath && !sameSettings(alike.front(), call)))
      alike.push_back(call);
  }

  /// All but the first call for an ending get replaced, so that the search can drift.
  void remember(const Case &call, const Ending &ending) {
    const auto [place, isNew] = endings.try_emplace(ending, frontier.size());
    std::vector<Case> &calls = isNew ? frontier.emplace_back() : frontier[place->second];
    if (calls.size() < CallsPerEnding)
      calls.push_back(call);
    else
      calls[1 + random.below(CallsPerEnding - 1)] = call;
  }

  bool sameSettings(const Case &a, const Case &b) const {
    const std::vector<Type> &types = entries()[entry].signature.parameters;
    for (size_t i = 0; i < types.size(); ++i)
      if (types[i].kind != Kind::Real && a.arguments[i].number != b.arguments[i].number)
        return false;
    return true;
  }

  /// A function's checks fail one after the other, so a call that raises a new error has got
  /// further.
  void search() {
    for (int round = 0;
         round < SearchBudget && !unreached.empty() && !frontier.empty() && !abandoned(); ++round) {
      const int newer = std::max(random.below(frontier.size()), random.below(frontier.size()));
      const Case call = mutate(random.among(frontier[newer]), random);
      if (!likelyToCrash(call))
        learn(call, attempt(call));
    }
  }

  const int entry;
  Worker &worker;
  Ledger &ledger;
  std::set<int> unreached;
  Random random{1};
  std::map<Ending, size_t> endings;
  std::vector<std::vector<Case>> frontier;
  std::vector<std::set<size_t>> fatalZeros;
  std::map<Path, std::vector<Case>> bases;
  int crashes = 0;
  bool hopeless = false;
  Exploration result;
};

} // namespace

Exploration explore(int entry, Worker &worker, Ledger &ledger) {
  return Explorer(entry, worker, ledger).run();
}

} // namespace harness
