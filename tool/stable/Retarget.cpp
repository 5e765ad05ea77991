#include "tool/stable/Retarget.h"

#include "matchers/core/Place.h"
#include "matchers/stable/Build.h"
#include "matchers/stable/Modules.h"
#include "tool/frontend/Python.h"
#include "tool/plan/Layout.h"
#include "tool/plan/Recheck.h"
#include "tool/stable/Compose.h"
#include "tool/stable/Headers.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm {
namespace {

struct Candidate : stable::Module {
  /// The things that have no stable form, each with its first place.
  std::map<std::string, Location> obstacles;
  /// Any other reason to stay on ATen.
  std::string reason;

  bool moves() const { return obstacles.empty() && reason.empty(); }
};

/// The tree without the C++ that is in none of the modules, so that no time goes to parsing it.
Tree narrowed(const Tree &tree, ArrayRef<Candidate> modules) {
  llvm::DenseSet<const SourceFile *> kept;
  for (const Candidate &module : modules)
    for (const std::string &source : module.sources)
      if (module.moves())
        kept.insert_range(tree.unitFor(tree.file(source)).files);
  std::vector<std::string> others;
  for (const SourceFile &file : tree.files())
    if (file.isCode() && !kept.contains(&file) && !Tree::isBundled(file))
      others.push_back(file.path);
  return tree.with({}, others);
}

class Mover {
public:
  Mover(const Port &first, const Tree &tree, const PortOptions &options, const Facts &python)
      : first(first), tree(tree), options(options), python(python) {
    for (stable::Module &module : stable::modulesOf(tree, python))
      modules.push_back({std::move(module)});
  }

  Plan plan;
  std::vector<Finding> findings;

  Error run() {
    keepBackUnported();
    spread();
    if (llvm::none_of(modules, std::mem_fn(&Candidate::moves)))
      return Error::success();
    auto flags = Flags::load(tree, options.frontend.flags, python);
    if (!flags)
      return flags.takeError();
    // With this macro, every other header of PyTorch's is an error.
    FlagOptions strict = options.frontend.flags;
    strict.defines.emplace_back("TORCH_STABLE_ONLY");
    auto strictFlags = Flags::load(tree, strict, python);
    if (!strictFlags)
      return strictFlags.takeError();
    Frontend frontend(options.frontend, std::move(*flags)),
        judge(options.frontend, std::move(*strictFlags));
    const Tree part = narrowed(tree, modules);
    auto suppressions = Suppressions::read(part, options.excludes);
    if (!suppressions)
      return suppressions.takeError();
    const Census census(part, options.rules, options.frontend.jobs);
    auto seen = survey(part, census, options.rules, frontend);
    if (!seen)
      return seen.takeError();
    seen->facts.merge(python.pack());

    // Each round that fails keeps a module back or learns of a header, so this ends.
    for (bool accepted = false; !accepted; spread()) {
      const Facts facts = withMovers(seen->facts);
      if (Error error =
              propose(part, census, options.rules, &facts, {}, *suppressions).moveInto(findings))
        return error;
      if (noteObstacles())
        continue;
      plan = planWithHeaders(tree, findings, facts);
      if (Error error = recheck(*seen, judge).moveInto(accepted))
        return error;
    }
    layOut(tree, plan);
    return Error::success();
  }

  /// One for each module that stays. Its places are those of the tree before any port.
  std::vector<Finding> refusals() const {
    std::vector<Finding> all;
    for (const Candidate &module : modules) {
      llvm::SmallVector<std::string> things;
      for (const auto &[name, place] : module.obstacles)
        things.push_back(name + " (" + where(place) + ")");
      if (!module.moves())
        all.push_back(Finding{stable::ModuleRule, module.script, module.target.range}.manual(
            module.name + " stays on ATen: " +
            (things.empty() ? module.reason
                            : "the stable ABI has no form of " + llvm::join(things, ", "))));
    }
    return all;
  }

private:
  std::string where(const Location &place) const {
    const std::optional<Location> before = placeBefore(first.plan, place);
    return before ? placeOf(first.tree, *before) : placeOf(tree, place);
  }

  void keepBackUnported() {
    for (Candidate &module : modules) {
      for (const Finding &finding : first.findings)
        if (finding.status == Status::Manual && module.has(pathAfter(first.plan, finding.file)))
          module.reason =
              "its port is not complete; start at " + placeOf(first.tree, finding.where());
      // A setup script's are among those under its folder, which then all move.
      if (module.target.hasUnknownSources && module.target.kind == build::Target::Kind::Jit)
        module.reason = "only running this script would tell its sources; list them";
    }
  }

  /// A file cannot serve both ABIs, unless it is a helper, which is copied.
  void spread() {
    for (bool changed = true; std::exchange(changed, false);)
      for (const Candidate &staying : modules)
        for (Candidate &other : modules)
          for (const std::string &path : staying.files)
            if (!staying.moves() && other.moves() && other.has(path) && usesAten(tree.file(path))) {
              other.reason = "it shares " + path + " with " + staying.name + ", which stays";
              changed = true;
            }
  }

  bool usesAten(const SourceFile &file) const {
    return !Tree::isBundled(file) &&
           (stable::includesUnstable(tree, file) ||
            llvm::any_of(findings, [&](const Finding &one) { return one.file == file.path; }));
  }

  Facts withMovers(Facts facts) const {
    const std::vector<build::Script> scripts = build::scriptsOf(tree, python);
    for (const Candidate &candidate : modules) {
      stable::Module module = candidate;
      for (const Candidate &other : modules)
        if (!other.moves()) {
          module.ownsCall &= other.where() != module.where();
          module.ownsScript &= other.script != module.script;
        }
      for (const build::Script &script : scripts)
        module.ownsScript &=
            script.path != module.script ||
            llvm::all_of(script.targets, std::mem_fn(&build::Target::isBuiltByTorch));
      module.ownsScript &= !StringRef(tree.file(module.script).text).contains("cythonize");
      if (candidate.moves())
        facts.add(module.where(), module);
    }
    return facts;
  }

  /// Returns whether there was any. The rules name an obstacle in a `manual` finding.
  bool noteObstacles() {
    bool any = false;
    for (const Finding &finding : findings)
      for (Candidate &module : modules)
        if (finding.status == Status::Manual && module.reason.empty() &&
            (module.has(finding.file) || module.where() == finding.where())) {
          module.obstacles.try_emplace(finding.message, finding.where());
          any = true;
        }
    return any;
  }

  /// Whether each module that moves compiles, with no header of ATen's.
  Expected<bool> recheck(Survey &seen, Frontend &frontend) {
    const Tree moved = applied(tree, plan);
    std::set<Job> unique;
    for (const Candidate &module : modules)
      for (const std::string &source : module.sources)
        if (module.moves() && !passed.contains(source) &&
            moved.unitFor(moved.file(source)).usesTorch)
          unique.insert({.main = source, .isReal = true});
    const std::vector<Job> jobs(unique.begin(), unique.end());
    auto parsed = frontend.parse("Checking the stable port", moved, jobs);
    if (!parsed)
      return parsed.takeError();
    bool isAccepted = true;
    for (auto [job, one] : llvm::zip(jobs, *parsed)) {
      if (learn(one.lacks, seen.facts)) {
        isAccepted = false;
        continue;
      }
      if (!isMoving(job.main))
        continue;
      Expected<std::optional<ParseError>> error = errorIn(moved, job, one, frontend);
      if (!error)
        return error.takeError();
      if (*error)
        keepBack(job, **error);
      else
        passed.insert(job.main);
      isAccepted &= !*error;
    }
    return isAccepted;
  }

  bool isMoving(StringRef source) const {
    return llvm::any_of(modules,
                        [&](auto &module) { return module.moves() && module.has(source); });
  }

  /// Returns whether any of the headers is new.
  bool learn(ArrayRef<include::Lack> lacks, Facts &facts) {
    bool isNew = false;
    for (include::Lack lack : lacks)
      if (auto use = placeBefore(plan, lack.use); use && !stable::isUnstableHeader(lack.header) &&
                                                  lacking.emplace(use->file, lack.header).second) {
        facts.add(lack.use = *use, lack);
        isNew = true;
      }
    return isNew;
  }

  /// GCC or nvcc has the last word.
  static Expected<std::optional<ParseError>> errorIn(const Tree &moved, const Job &job,
                                                     const Parsed &parsed, Frontend &frontend) {
    if (parsed.errors.empty())
      return std::nullopt;
    auto answers = frontend.compile(moved, job.main);
    if (!answers)
      return answers.takeError();
    if (answers->front().isAccepted)
      return std::nullopt;
    return parsed.errors.front();
  }

  void keepBack(const Job &job, ParseError error) {
    mapBack(error, plan, job);
    for (Candidate &module : modules)
      if (module.moves() && module.has(job.main))
        module.reason = "its stable form does not compile: " + error.message + " (" +
                        where(error.trail[0]) + ")";
  }

  const Port &first;
  const Tree &tree;
  const PortOptions &options;
  const Facts &python;
  std::vector<Candidate> modules;
  /// The sources that are known to compile, and the headers that files are known to lack.
  llvm::StringSet<> passed;
  std::set<std::pair<std::string, std::string>> lacking;
};

} // namespace

Error retarget(Port &port, const PortOptions &options) {
  const Tree ported = applied(port.tree, port.plan);
  auto python = readPython(ported, options.rules.getArrayRef());
  if (!python)
    return python.takeError();
  Mover mover(port, ported, options, *python);
  if (Error error = mover.run())
    return error;
  llvm::append_range(mover.findings, mover.refusals());
  compose(port, mover.plan, std::move(mover.findings));
  return Error::success();
}

} // namespace thcm
