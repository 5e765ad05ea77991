#include "tool/frontend/Survey.h"

#include "matchers/core/Declarations.h"
#include "matchers/core/Outline.h"

namespace thcm {
namespace {

class Surveyor {
public:
  Surveyor(const Tree &tree, const Census &census, const RuleSet &rules, Frontend &frontend)
      : tree(tree), census(census), rules(rules), frontend(frontend) {
    observers.insert(observeSemantics);
    observers.insert(observeDeclarations);
    for (const Rule *rule : rules)
      if (rule->observe)
        observers.insert(rule->observe);
  }

  Expected<Survey> run() {
    std::set<Job> units;
    for (const Unit &unit : tree.units())
      if (matters(unit))
        units.insert({.main = unit.main->path, .isReal = true});
    if (Error error = explore(std::move(units)))
      return error;

    std::set<Job> headers;
    for (const SourceFile &file : tree.files())
      if (!sightings(file).empty() && !isCompiled(file, None) && !file.isGeneric())
        headers.insert({.main = file.path});
    if (Error error = explore(std::move(headers)))
      return error;
    return std::move(result);
  }

private:
  std::vector<unsigned> sightings(const SourceFile &file) const {
    std::vector<unsigned> offsets;
    // THC's own declarations stay. They reach nearly every unit of a fork, and are no reason to
    // parse one.
    Range declaration;
    for (const Sighting &sighting : census.in(file)) {
      if (auto guess = tree.holdsThc() ? guessDeclaredAt(sighting.mention) : std::nullopt;
          guess && guess->kind == Declared::Function)
        declaration = guess->range();
      if (rules.contains(sighting.rule) && !declaration.contains(sighting.mention.range()))
        offsets.push_back(sighting.mention.range().begin);
    }
    return offsets;
  }

  bool hasSightings(const Unit &unit) const {
    return llvm::any_of(unit.files, [&](auto *file) { return !sightings(*file).empty(); });
  }

  bool matters(const Unit &unit) const {
    const bool isInModule = frontend.flags().builtOf(*unit.main).certainty == Built::InModule;
    return (mustBuild(census, rules, *unit.main) && (isInModule || unit.usesTorch)) ||
           hasSightings(unit) || llvm::any_of(rules, [&](const Rule *rule) {
             return rule->observe && !rule->handles && census.covers(*rule, *unit.main) &&
                    (unit.usesTorch || unit.language() != Language::Cxx);
           });
  }

  bool isCompiled(const SourceFile &file, int branch) const {
    return result.facts.has<Compiled>(file.startOf(branch));
  }

  /// Parses `jobs`, then the configurations that they show to be needed, until there are no more.
  Error explore(std::set<Job> pending) {
    while (!pending.empty()) {
      std::vector<Job> jobs(pending.begin(), pending.end());
      auto parsed = frontend.parse("Parsing", tree, jobs, observers.getArrayRef());
      if (!parsed)
        return parsed.takeError();
      for (auto [job, one] : llvm::zip(jobs, *parsed)) {
        result.facts.merge(one.facts);
        result.errors[job] = one.errors;
        result.lacks[job] = one.lacks;
      }
      pending.clear();
      for (auto [job, one] : llvm::zip(jobs, *parsed))
        addHiddenConfigurations(job, one, pending);
    }
    return Error::success();
  }

  /// The offsets in `file` that have to be parsed in some configuration.
  std::vector<unsigned> placesToSee(const SourceFile &file, const Facts &seen) const {
    std::vector<unsigned> offsets = sightings(file);
    for (const Location &wanted : seen.places<Wanted>())
      if (wanted.file == file.path)
        offsets.push_back(wanted.offset);
    for (const Include &include : file.includes)
      if (const SourceFile *target = tree.resolve(include))
        if (!isCompiled(*target, None) && hasSightings(tree.unitFor(*target)))
          offsets.push_back(file.span(file.directives[include.directive]).begin);
    return offsets;
  }

  void addHiddenConfigurations(const Job &job, const Parsed &parsed, std::set<Job> &pending) {
    Facts seen;
    seen.merge(parsed.facts);
    for (const SourceFile *file : tree.unitFor(tree.file(job.main)).files) {
      if (!seen.has<Compiled>(file->startOf(None)))
        continue;
      for (unsigned offset : placesToSee(*file, seen)) {
        int branch = file->branchAt(offset);
        if (isCompiled(*file, branch) || !tried.emplace(job.main, file->startOf(branch)).second)
          continue;
        // A legacy name needs one parse. What an observer wants, it wants in its own unit.
        if (!seen.has<Wanted>(file->startOf(branch)) &&
            !tried.emplace("", file->startOf(branch)).second)
          continue;
        Job hidden{.main = job.main};
        for (; !seen.has<Compiled>(file->startOf(branch)); branch = file->branches[branch].parent)
          hidden.forced.merge(file->conditionsOf(file->branches[branch]));
        hidden.forced.insert(job.forced.begin(), job.forced.end());
        if (!result.errors.contains(hidden))
          pending.insert(std::move(hidden));
      }
    }
  }

  const Tree &tree;
  const Census &census;
  const RuleSet &rules;
  Frontend &frontend;
  llvm::SetVector<Observer> observers;
  /// The branches that have been forced, by unit.
  std::set<std::pair<std::string, Location>> tried;
  Survey result;
};

} // namespace

// A port that leaves TH's headers in, as that of --rules pointwise does, makes no such promise.
bool mustBuild(const Census &census, const RuleSet &rules, const SourceFile &main) {
  const Rule *rule = rules.making(Change::Headers);
  return rule && census.covers(*rule, main);
}

Expected<Survey> survey(const Tree &tree, const Census &census, const RuleSet &rules,
                        Frontend &frontend) {
  return Surveyor(tree, census, rules, frontend).run();
}

} // namespace thcm
