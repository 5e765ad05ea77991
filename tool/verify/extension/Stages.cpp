#include "tool/verify/extension/Stages.h"

#include "matchers/build/Script.h"
#include "tool/frontend/Python.h"
#include "tool/output/Write.h"
#include "tool/support/Files.h"
#include "tool/support/Resources.h"
#include "tool/verify/Scratch.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

namespace thcm::verification {
namespace {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;
using Kind = build::Target::Kind;

constexpr StringRef RunScript = R"sh(#!/bin/sh
# Builds and imports the extensions in tree/, with the active Python's PyTorch.
exec "$(command -v python || echo python3)" -B "$(dirname "$0")/check.py"
)sh";

/// What check.py builds: each setup script as a whole, and each JIT call.
Expected<json::Array> buildsOf(const Tree &tree) {
  auto facts = readPython(tree);
  if (!facts)
    return facts.takeError();
  json::Array builds;
  for (const Location &where : facts->places<build::Script>()) {
    build::Script script = facts->at<build::Script>(where).front();
    auto add = [&](StringRef kind, StringRef name, StringRef arguments) {
      json::Value build = json::Object{{"file", jsonText(script.path)},
                                       {"kind", kind.str()},
                                       {"name", name.str()},
                                       {"arguments", arguments.str()}};
      if (!llvm::is_contained(builds, build))
        builds.push_back(std::move(build));
    };
    for (const build::Target &target : script.targets)
      if (target.kind == Kind::Extension)
        add("setup", "", "");
      else if (target.kind == Kind::Jit)
        add("jit", target.name, target.jitArguments);
  }
  return builds;
}

struct Harness {
  std::string root;
  Plan plan;
  json::Value builds;

  Error write(StringRef folder) const {
    if (Error error = writePortedCopy(plan, root, joinPath(folder, "tree")))
      return error;
    std::string list = llvm::formatv("{0:2}\n", builds);
    std::vector<Resource> files = resourcesUnder("tool/scripts/stages");
    llvm::append_values(files, Resource{"builds.json", list}, Resource{"run.sh", RunScript});
    for (const Resource &file : files)
      if (Error error = writeFile(joinPath(folder, file.path), file.text))
        return error;
    return Error::success();
  }

  Expected<ExitStatus> emit(StringRef folder) const {
    std::error_code code;
    if (fs::exists(folder) &&
        (fs::directory_iterator(folder, code) != fs::directory_iterator() || code))
      return fail("'" + folder + "' is not an empty folder; name a new one for --emit");
    if (Error error = write(folder))
      return error;
    llvm::errs() << "wrote the port and its checks; run them with: sh " << folder << "/run.sh\n";
    return Success;
  }

  Expected<ExitStatus> run(const Options &options, llvm::raw_ostream &report) const {
    auto scratch = Scratch::create();
    if (!scratch)
      return scratch.takeError();
    const std::string folder = scratch->path(), log = joinPath(folder, "run.log"),
                      script = joinPath(folder, "run.sh"),
                      jobs = "MAX_JOBS=" + std::to_string(options.port.frontend.jobs);
    if (Error error = write(folder))
      return error;
    if (llvm::errs().is_displayed())
      llvm::errs() << "Building a copy of the port, which can take minutes...\n";
    llvm::sys::ExecuteAndWait("/usr/bin/env", {"env", jobs, "sh", script}, std::nullopt,
                              {"", log, log});

    auto read = [&](StringRef name) {
      return llvm::expectedToOptional(readFile(joinPath(folder, name)));
    };
    if (std::optional<std::string> problem = read("error.txt"))
      return fail(*problem);
    auto verdict = read(options.format == Format::Json ? "verdict.json" : "verdict.txt");
    if (!verdict || StringRef(*verdict).contains(".log"))
      scratch->keep();
    if (!verdict)
      return fail("the checks did not finish; see '" + log + "'");
    report << *verdict;
    return Incomplete;
  }
};

} // namespace

Expected<std::optional<ExitStatus>> verifyExtension(const Options &options,
                                                    llvm::raw_ostream &report) {
  const VerifyOptions &verify = options.verify;
  // A port that leaves THC's headers in, as that of --rules pointwise does, cannot build this way.
  if (options.port.quick || !options.port.rules.contains(findRule("include/header")))
    return std::nullopt;
  auto tree = loadTree(verify.ported.empty() ? options.subject : verify.ported, options.port);
  if (!tree)
    return tree.takeError();
  if (tree->holdsThc())
    return std::nullopt;
  auto builds = buildsOf(*tree);
  if (!builds)
    return builds.takeError();
  if (builds->empty())
    return std::nullopt;

  Plan plan;
  if (verify.ported.empty() && verify.base.empty()) {
    auto port = portTree(tree->with({}), options.port);
    if (!port)
      return port.takeError();
    plan = std::move(port->plan);
    if (Error error = buildsOf(applied(*tree, plan)).moveInto(*builds))
      return error;
  }
  Harness harness{tree->root(), std::move(plan), std::move(*builds)};
  return verify.emit.empty() ? harness.run(options, report) : harness.emit(verify.emit);
}

} // namespace thcm::verification
