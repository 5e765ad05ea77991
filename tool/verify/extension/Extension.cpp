#include "tool/verify/extension/Extension.h"

#include "matchers/api/Era.h"
#include "tool/apply/Write.h"
#include "tool/support/Files.h"
#include "tool/support/Resources.h"
#include "tool/verify/Handover.h"
#include "tool/verify/Subject.h"
#include "tool/verify/extension/Settings.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

namespace thcm::verification {
namespace {

namespace json = llvm::json;

/// A folder of the harness: a copy of `root` with `plan` applied.
struct Side {
  std::string root;
  Plan plan;
};

struct Harness {
  Side legacy, ported;
  json::Value settings;

  Error write(StringRef folder) const {
    for (auto [side, name] : {std::pair{&legacy, "legacy"}, {&ported, "ported"}})
      if (Error error = writePortedCopy(side->plan, side->root, joinPath(folder, name)))
        return error;
    for (auto [from, to] : {std::pair{"tool/verify/extension/harness", ""},
                            {"tool/verify/reference", "reference"},
                            {"tool/verify/verdict", "python"}})
      for (const Resource &file : resourcesUnder(from))
        if (Error error = writeFile(joinPath(folder, joinPath(to, file.path)), file.text))
          return error;
    return writeFile(joinPath(folder, "harness.json"), llvm::formatv("{0:2}\n", settings).str());
  }

  Error emit(StringRef folder) const {
    // The folder may be inside the tree that is being copied.
    auto scratch = TemporaryFolder::create();
    if (!scratch)
      return scratch.takeError();
    if (Error error = write(scratch->path()))
      return error;
    // What record.sh builds, on a machine that still has the old PyTorch.
    if (Error error = writePortedCopy({}, legacy.root, joinPath(scratch->path(), "untouched")))
      return error;
    return writePortedCopy({}, scratch->path(), folder);
  }

  Expected<ExitStatus> run(const Options &options, llvm::raw_ostream &report) const {
    auto scratch = TemporaryFolder::create();
    if (!scratch)
      return scratch.takeError();
    const std::string folder = scratch->path();
    if (Error error = write(folder))
      return error;
    // Progress and the command's own output go to stderr, as they come.
    const int status =
        llvm::sys::ExecuteAndWait("/usr/bin/env",
                                  {"env", "THCM_VERIFY_QUIET=1", "sh", joinPath(folder, "run.sh"),
                                   "-j", std::to_string(options.port.frontend.jobs)},
                                  std::nullopt, {"", "", std::nullopt});
    return passOnVerdict(*scratch, status, options, report);
  }
};

} // namespace

Expected<std::optional<ExitStatus>> verifyExtension(const Options &options,
                                                    llvm::raw_ostream &report) {
  const VerifyOptions &verify = options.verify;
  // A port that leaves THC's headers in, as that of --rules pointwise does, cannot build this way.
  if (options.port.quick || !options.port.rules.making(Change::Headers))
    return std::nullopt;
  const bool isOwnPort = verify.ported.empty() && verify.base.empty();
  auto given = loadTree(verify.ported.empty() ? options.subject : verify.ported, options.port);
  if (!given)
    return given.takeError();
  if (given->holdsThc())
    return std::nullopt;
  auto givenBuilds = buildsOf(*given, isOwnPort);
  if (!givenBuilds)
    return givenBuilds.takeError();
  if (!givenBuilds->makesModule)
    return std::nullopt;

  std::optional<TemporaryFolder> checkout;
  if (!verify.base.empty()) {
    auto made = checkOut(options.subject, verify.base);
    if (!made)
      return made.takeError();
    checkout.emplace(std::move(*made));
  }
  auto ours = portTree(checkout ? checkout->path() : options.subject, options.port);
  if (!ours)
    return ours.takeError();
  const Tree &legacy = ours->tree;
  const Tree ported = isOwnPort ? applied(legacy, ours->plan) : given->with({});

  const bool isUntouched = !verify.legacyPython.empty() || !verify.recording.empty();
  if (!isUntouched)
    if (Error error = checkSidesDiffer(options, legacy, ported))
      return error;

  Probes probes = probesFor(*ours, ported);
  json::Object settings = runSettings(verify, legacy, *given, probes);
  settings["verbose"] = options.detail == Detail::Every;
  settings["quiet"] = options.detail == Detail::Verdict;
  // TH's headers told an extension 1 until PyTorch 0.4.0.
  const api::Era era = api::eraOf(legacy, options.port.rules.era, std::mem_fn(&SourceFile::isCode));
  settings["index_base"] = era.month < 201807 ? 1 : 0;
  for (auto [tree, name] : {std::pair{&legacy, "legacy"}, {&ported, "ported"}}) {
    auto builds = buildsOf(*tree, /*withFfi=*/tree == &legacy);
    if (!builds)
      return builds.takeError();
    settings[name] = sideSettings(*tree, std::move(*builds));
  }
  const Harness harness{{legacy.root(), isUntouched ? Plan() : std::move(probes.plan)},
                        {given->root(), isOwnPort ? std::move(ours->plan) : Plan()},
                        std::move(settings)};
  return verify.emit.empty() ? harness.run(options, report)
                             : emitHarness(verify.emit, [&] { return harness.emit(verify.emit); });
}

} // namespace thcm::verification
