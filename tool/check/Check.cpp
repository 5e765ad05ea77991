#include "tool/check/Check.h"

#include "matchers/core/PipelineRules.h"
#include "tool/check/Cause.h"
#include "tool/discover/Discover.h"
#include "tool/frontend/Python.h"
#include "tool/output/Report.h"
#include "tool/stable/Retarget.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace thcm::check {
namespace {

namespace path = llvm::sys::path;

unsigned jobsFor(const PortOptions &options) {
  unsigned most = 0;
  llvm::to_integer(llvm::sys::Process::GetEnv("MAX_JOBS").value_or(""), most);
  return most == 0 ? options.frontend.jobs : std::min(most, options.frontend.jobs);
}

StringRef moduleOf(StringRef library) { return path::filename(library).split('.').first; }

class Checker {
public:
  Checker(const Workshop &workshop, const Builds &builds, const PortOptions &options,
          Result &result)
      : workshop(workshop), builds(builds), options(options), result(result),
        tree(result.port.tree) {}

  void run() {
    for (const std::string &script : builds.unused)
      result.port.omitted.push_back(
          {script, Omission::Unchecked, "its sources are not in the tree"});
    result.builds = runAll(builds.first, CheckBuildRule) + runAll(builds.second, CheckBuildRule);
    // What a failed build leaves out would only fail again.
    const bool isBuilt = result.port.findings.empty();
    const std::vector<std::string> libraries = workshop.libraries();
    result.libraries = runAll(loadsOf(libraries), CheckImportRule);
    if (isBuilt && result.port.findings.empty())
      result.imports = runAll(importsOf(libraries), CheckImportRule);
  }

private:
  /// Returns how many passed.
  size_t runAll(ArrayRef<Step> steps, StringRef rule) {
    size_t passed = 0;
    for (auto [step, outcome] : llvm::zip(steps, workshop.run(steps, jobsFor(options)))) {
      passed += outcome.verdict == Outcome::Passed;
      if (outcome.verdict == Outcome::Unchecked)
        result.port.omitted.push_back(
            {step.origin.file, Omission::Unchecked, lastLine(outcome.log).str()});
      if (outcome.verdict != Outcome::Failed)
        continue;
      const Cause cause = causeOf(tree, workshop.root(), step, outcome.log);
      if (!reported.emplace(cause.place, cause.message).second)
        continue;
      Finding finding{rule, cause.place.file, {cause.place.offset, cause.place.offset}};
      result.port.findings.push_back(
          finding.manual(step.title + " failed: " + cause.message + "; " + remedyFor(cause)));
    }
    return passed;
  }

  std::string remedyFor(const Cause &cause) {
    if (!hasPort) {
      std::optional<Port> port = llvm::expectedToOptional(portTree(tree, options));
      hasPort = port && !port->plan.empty();
    }
    return *hasPort && !cause.isOfThisMachine
               ? "run 'thc-migrate apply', which has a port for this tree"
               : cause.remedy;
  }

  /// The last of the nearest builds is taken to have made it.
  const Step &makerOf(StringRef library) const {
    const Step *nearest = nullptr;
    auto shared = [&](const Step &step) {
      const StringRef folder = path::parent_path(step.origin.file);
      return library.starts_with(folder) ? folder.size() + 1 : 0;
    };
    for (const Step &step : llvm::concat<const Step>(builds.first, builds.second))
      if (!nearest || shared(step) >= shared(*nearest))
        nearest = &step;
    return *nearest;
  }

  std::vector<Step> loadsOf(ArrayRef<std::string> libraries) const {
    const bool isStable =
        llvm::any_of(options.rules, [](auto *rule) { return isForStableTarget(*rule); });
    std::vector<Step> steps;
    for (const std::string &library : libraries) {
      const std::string inside = library.substr(workshop.root().size() + 1);
      steps.push_back({makerOf(inside).origin,
                       "loading " + joinPath(path::parent_path(inside), moduleOf(inside)),
                       {Harness.str(), "load", library, isStable ? "stable" : "aten"}});
    }
    return steps;
  }

  std::vector<Step> importsOf(ArrayRef<std::string> libraries) const {
    std::set<std::string> modules = builds.modules;
    for (const std::string &library : libraries)
      modules.insert(moduleOf(library).str());
    std::vector<Step> steps;
    for (const SourceFile *file : importersOf(tree, modules)) {
      steps.push_back({{file->path, 0},
                       "importing " + file->path,
                       {Harness.str(), "import_file", joinPath(workshop.root(), file->path)}});
      for (const Step &build : builds.second)
        steps.back().command.push_back(
            joinPath(workshop.root(), path::parent_path(build.origin.file)));
    }
    return steps;
  }

  const Workshop &workshop;
  const Builds &builds;
  const PortOptions &options;
  Result &result;
  const Tree &tree;
  std::optional<bool> hasPort;
  std::set<std::pair<Location, std::string>> reported;
};

} // namespace

Expected<Result> checkTree(StringRef folder, const PortOptions &options, StringRef out) {
  auto tree = loadTree(folder, options);
  if (!tree)
    return tree.takeError();
  auto python = readPython(*tree);
  if (!python)
    return python.takeError();
  const Builds builds = buildsOf(*tree, *python);
  if (builds.first.empty() && builds.second.empty() && importersOf(*tree, {}).empty())
    return fail("no build of native code was found in '" + folder +
                "'; name the folder that holds its setup.py, CMakeLists.txt or Makefile");
  if (Error error = findTorch("").takeError())
    return error;
  auto workshop = Workshop::open(*tree, builds.modules, out);
  if (!workshop)
    return workshop.takeError();
  Result result{.port = {.tree = std::move(*tree)}};
  Checker(*workshop, builds, options, result).run();
  return result;
}

void printSummary(const Result &result, llvm::raw_ostream &out) {
  printUnchecked(result.port.omitted, out);
  out << llvm::formatv("Builds that pass: {0}. Libraries that load: {1}. Modules that import: {2}. "
                       "Failures: {3}.\n",
                       result.builds, result.libraries, result.imports,
                       result.port.findings.size());
}

} // namespace thcm::check
