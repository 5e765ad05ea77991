#include "tool/plan/Recheck.h"

#include "matchers/core/PipelineRules.h"

namespace thcm {
namespace {

/// In a unit whose edits cannot be withdrawn, each error is a place to mend. Later ones tend to
/// follow from these.
constexpr size_t MaxErrorsToMend = 10;

llvm::hash_code contentsOf(const Tree &tree, const Job &job) {
  llvm::hash_code hash = llvm::hash_value(job.main);
  for (const SourceFile *file : tree.unitFor(tree.file(job.main)).files)
    hash = llvm::hash_combine(hash, file->text);
  return hash;
}

/// `origins` has the old path of each file that moves.
void mapBack(ParseError &error, const Plan &plan, const llvm::StringMap<std::string> &origins,
             const Job &job) {
  std::vector<Location> trail;
  for (Location &place : error.trail) {
    if (auto origin = origins.find(place.file); origin != origins.end())
      place.file = origin->second;
    auto change = plan.find(place.file);
    if (change == plan.end())
      trail.push_back(place);
    else if (change->second.before)
      trail.push_back({place.file, change->second.originalOffset(place.offset)});
  }
  error.trail = trail.empty() ? std::vector<Location>{{job.main, 0}} : trail;
}

/// Whether `place` is on the lines from the finding's first edit there to its last.
bool isOnEditedLines(const Tree &tree, const Finding &finding, const Location &place) {
  Range line = tree.file(place.file).lineAt(place.offset);
  bool startsBefore = false, endsAfter = false;
  for (const Edit &edit : finding.edits) {
    startsBefore |= edit.file == place.file && edit.range.begin < line.end;
    endsAfter |=
        edit.file == place.file && std::max(edit.range.begin + 1, edit.range.end) > line.begin;
  }
  return startsBefore && endsAfter;
}

} // namespace

Recheck::Recheck(const Tree &tree, const Survey &survey, Frontend &frontend)
    : tree(tree), survey(survey), frontend(frontend) {
  for (const auto &[job, errors] : survey.errors) {
    latest[job] = {contentsOf(tree, job), errors};
    if (job.isReal && !errors.empty() && errors[0].isSyntax)
      vetoed.files[errors[0].trail[0].file] =
          "this file does not parse (" + errors[0].message + "); mend that and run again";
  }
}

// The survey parses only the units of a fork that have a name to port, and an operator's port edits
// others. On a bare checkout those have too many errors for a new one to show.
void Recheck::addEditedUnits(const Plan &plan) {
  llvm::DenseSet<const SourceFile *> reached;
  for (const Job &job : llvm::make_first_range(latest))
    reached.insert_range(tree.unitFor(tree.file(job.main)).files);
  // Sources come first, as their units bring most of the headers along.
  for (bool isHeader : {false, true})
    for (const FileChange &change : llvm::make_second_range(plan)) {
      const SourceFile *file = change.before;
      if (!file || (file->language == Language::Header) != isHeader || reached.contains(file))
        continue;
      const Unit *smallest = nullptr;
      for (const Unit &unit : tree.units())
        if (unit.files.contains(file) && frontend.isConfigured(*unit.main) &&
            (!smallest || unit.files.size() < smallest->files.size()))
          smallest = &unit;
      if (!smallest)
        continue;
      latest.try_emplace({.main = smallest->main->path, .isReal = true});
      reached.insert_range(smallest->files);
    }
}

Expected<ArrayRef<ParseError>> Recheck::errorsBefore(const Job &job) {
  if (auto surveyed = survey.errors.find(job); surveyed != survey.errors.end())
    return surveyed->second;
  if (!unsurveyed.contains(job)) {
    auto parsed = frontend.parse("Parsing", tree, job);
    if (!parsed)
      return parsed.takeError();
    unsurveyed[job] = std::move(parsed->front().errors);
  }
  return unsurveyed[job];
}

Expected<bool> Recheck::accepts(const Plan &plan, ArrayRef<Finding> findings) {
  if (tree.holdsThc())
    addEditedUnits(plan);
  Tree ported = applied(tree, plan);
  llvm::StringMap<std::string> origins;
  for (const auto &[path, change] : plan)
    if (!change.movedTo.empty())
      origins[change.movedTo] = path;
  std::vector<Job> stale, moved;
  for (auto &[job, outcome] : latest) {
    Job after = job;
    after.main = pathAfter(plan, job.main);
    if (!ported.find(after.main))
      outcome.errors.clear();
    else if (auto now = contentsOf(ported, after); std::exchange(outcome.contents, now) != now) {
      stale.push_back(job);
      moved.push_back(std::move(after));
    }
  }
  auto parsed = frontend.parse("Checking the port", ported, moved);
  if (!parsed)
    return parsed.takeError();
  for (auto [job, one] : llvm::zip(stale, *parsed)) {
    for (ParseError &error : one.errors)
      mapBack(error, plan, origins, job);
    latest[job].errors = std::move(one.errors);
  }

  treeWide.clear();
  for (const Finding &finding : findings)
    if (finding.group == TreeWide && finding.isPorted())
      treeWide.insert(tree.find(finding.file));
  bool blamed = false;
  for (const auto &[job, outcome] : latest) {
    if (outcome.errors.empty() || isMovedWhole(job))
      continue;
    Expected<ArrayRef<ParseError>> before = errorsBefore(job);
    if (!before)
      return before.takeError();
    std::map<std::pair<std::string, std::string>, int> known;
    for (const ParseError &error : *before)
      ++known[{error.trail[0].file, error.message}];
    for (const ParseError &error : outcome.errors)
      if (--known[{error.trail[0].file, error.message}] < 0)
        blamed |= blame(job, error, findings, before->empty());
  }
  return !blamed;
}

bool Recheck::isMovedWhole(const Job &job) const {
  return llvm::any_of(tree.unitFor(tree.file(job.main)).files,
                      [&](const SourceFile *file) { return treeWide.contains(file); });
}

// The suspects are those on the error's lines, or else those in its file, or else those in its
// unit. Last come those that edit the unit from elsewhere, if it had no error before.
bool Recheck::blame(const Job &job, const ParseError &error, ArrayRef<Finding> findings,
                    bool wasClean) {
  auto withdraw = [&](auto isSuspect) {
    bool any = false;
    for (const Finding &finding : findings)
      // What the tree's own build compiles is judged there, and not in a configuration of our
      // making.
      if (finding.isPorted() && isSuspect(finding) &&
          (job.isReal || !isBuilt(survey.facts, tree.file(finding.file), finding.range.begin))) {
        std::string why = "the port was withdrawn, as it added an error (" + error.message +
                          "); port this by hand";
        if (finding.group)
          vetoed.groups.try_emplace(*finding.group, why);
        else
          vetoed.findings.try_emplace({finding.rule, finding.where()}, why);
        any = true;
      }
    return any;
  };
  for (const Location &place : error.trail)
    if (withdraw([&](const Finding &finding) { return isOnEditedLines(tree, finding, place); }))
      return true;
  // A forced configuration may hold dead code, which the port is allowed to leave without its THC.
  if (!job.isReal)
    return false;
  Unit unit = tree.unitFor(tree.file(job.main));
  return withdraw([&](const Finding &finding) { return finding.file == error.trail[0].file; }) ||
         withdraw([&](const Finding &finding) {
           return unit.files.contains(tree.find(finding.file));
         }) ||
         withdraw([&](const Finding &finding) {
           return wasClean && llvm::any_of(finding.edits, [&](const Edit &edit) {
                    return unit.files.contains(tree.find(edit.file));
                  });
         });
}

std::vector<Finding> Recheck::remainingErrors(ArrayRef<Finding> ports) const {
  llvm::DenseSet<const SourceFile *> legacy;
  for (const Finding &finding : ports)
    if (finding.status != Status::Hazard)
      legacy.insert(tree.find(finding.file));
  auto hasLegacyCode = [&](const Job &job) {
    return llvm::any_of(tree.unitFor(tree.file(job.main)).files,
                        [&](const SourceFile *file) { return legacy.contains(file); });
  };
  std::map<Location, std::pair<std::string, bool>> firstErrors;
  for (const auto &[job, outcome] : latest)
    if (job.isReal && !outcome.errors.empty() && survey.errors.contains(job) && hasLegacyCode(job))
      for (const ParseError &error :
           ArrayRef(outcome.errors).take_front(isMovedWhole(job) ? MaxErrorsToMend : 1))
        firstErrors.try_emplace(error.trail[0], error.message, isMovedWhole(job));
  std::vector<Finding> findings;
  for (const auto &[place, error] : firstErrors) {
    const auto &[message, isPorted] = error;
    Finding finding{ParseErrorRule, place.file, {place.offset, place.offset}};
    findings.push_back(finding.manual(
        (isPorted ? "Clang cannot compile the port of this file: "
                  : "Clang cannot compile this file: ") +
        message +
        (tree.holdsThc() ? "; give a configured build with -p, or the -I or -D that it needs"
                         : "; mend it, or give the -I or -D that it needs")));
  }
  return findings;
}

} // namespace thcm
