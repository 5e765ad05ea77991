#include "tool/plan/Recheck.h"

#include "matchers/python/Facts.h"
#include "tool/frontend/Python.h"

namespace thcm {
namespace {

llvm::hash_code contentsOf(const Tree &tree, const Job &job) {
  llvm::hash_code hash = llvm::hash_value(job.main);
  for (const SourceFile *file : tree.unitFor(tree.file(job.main)).files)
    hash = llvm::hash_combine(hash, file->text);
  return hash;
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

/// Where a header is not found, a name in the place of one that was unknown may be that header's
/// too.
bool isUnknowable(const Tree &tree, const ParseError &error, ArrayRef<ParseError> before) {
  const Location &place = error.trail[0];
  auto isOnItsLine = [&](const ParseError &old) {
    return !old.undeclared.empty() && old.trail[0].file == place.file &&
           tree.file(place.file).lineAt(place.offset).contains(old.trail[0].offset);
  };
  return !error.undeclared.empty() && llvm::any_of(before, isOnItsLine) &&
         llvm::any_of(before, [](const ParseError &old) { return !old.missingHeader.empty(); });
}

} // namespace

std::optional<Location> placeBefore(const Plan &plan, const Location &place) {
  auto change = plan.find(place.file);
  if (change == plan.end())
    change = llvm::find_if(plan, [&](auto &entry) { return entry.second.movedTo == place.file; });
  if (change == plan.end())
    return place;
  if (!change->second.before)
    return std::nullopt;
  return Location{change->first, change->second.originalOffset(place.offset)};
}

void mapBack(ParseError &error, const Plan &plan, const Job &job) {
  std::vector<Location> trail;
  for (const Location &place : error.trail)
    if (std::optional<Location> before = placeBefore(plan, place))
      trail.push_back(*before);
  error.trail = trail.empty() ? std::vector<Location>{{job.main, 0}} : trail;
}

Recheck::Recheck(const Tree &tree, Survey &survey, Frontend &frontend)
    : tree(tree), survey(survey), frontend(frontend) {
  for (const auto &[job, errors] : survey.errors) {
    latest[job] = {contentsOf(tree, job), errors, survey.lacks[job]};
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

Expected<bool> Recheck::acceptsPython(const Plan &plan, const Tree &ported) {
  std::vector<const SourceFile *> edited;
  for (const auto &[path, change] : plan)
    if (const SourceFile *file = ported.find(path);
        file && file->language == Language::Python && change.before &&
        !survey.facts.has<python::Unreadable>({path, 0}) &&
        parsedPython.insert(path + '\0' + change.after).second)
      edited.push_back(file);
  auto errors = syntaxErrorsIn(ported, edited);
  if (!errors)
    return errors.takeError();
  for (const auto &[path, error] : *errors)
    vetoed.files.try_emplace(path, "the port of this file was withdrawn, as it did not parse (" +
                                       error + "); port this by hand");
  return errors->empty();
}

Expected<bool> Recheck::accepts(const Plan &plan, ArrayRef<Finding> findings) {
  if (tree.holdsThc())
    addEditedUnits(plan);
  Tree ported = applied(tree, plan);
  if (Expected<bool> parses = acceptsPython(plan, ported); !parses || !*parses)
    return parses;
  std::vector<Job> stale, moved;
  for (auto &[job, outcome] : latest) {
    Job after = job;
    after.main = pathAfter(plan, job.main);
    if (!ported.find(after.main))
      outcome = {};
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
      mapBack(error, plan, job);
    latest[job].errors = std::move(one.errors);
    latest[job].lacks.clear();
    for (const include::Lack &lack : one.lacks)
      if (std::optional<Location> use = placeBefore(plan, lack.use))
        latest[job].lacks.push_back({*use, lack.name, lack.header});
  }
  if (learnLacks())
    return false;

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
      if (--known[{error.trail[0].file, error.message}] < 0 && !isUnknowable(tree, error, *before))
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
  // What mends one error may uncover another, and the code would not compile without it either.
  auto withdrawAfar = [&](auto isSuspect) {
    return withdraw(
        [&](const Finding &finding) { return !finding.isNeededToRun && isSuspect(finding); });
  };
  return withdrawAfar(
             [&](const Finding &finding) { return finding.file == error.trail[0].file; }) ||
         withdrawAfar([&](const Finding &finding) {
           return unit.files.contains(tree.find(finding.file));
         }) ||
         withdrawAfar([&](const Finding &finding) {
           return wasClean && llvm::any_of(finding.edits, [&](const Edit &edit) {
                    return unit.files.contains(tree.find(edit.file));
                  });
         });
}

bool Recheck::learnLacks() {
  bool isNew = false;
  for (const auto &[job, outcome] : latest)
    for (const include::Lack &lack : outcome.lacks)
      if (job.isReal && lacking.emplace(lack.use.file, lack.header).second) {
        survey.facts.add(lack.use, lack);
        isNew = true;
      }
  return isNew;
}

std::map<Job, std::vector<ParseError>> Recheck::errorsLeft() const {
  std::map<Job, std::vector<ParseError>> left;
  for (const auto &[job, outcome] : latest)
    if (job.isReal && !outcome.errors.empty() && survey.errors.contains(job))
      left[job] = outcome.errors;
  return left;
}

} // namespace thcm
