#include "tool/cli/NextSteps.h"

#include "tool/check/Steps.h"
#include "tool/frontend/Python.h"
#include "tool/support/Files.h"
#include "tool/support/Git.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace thcm {
namespace {

namespace path = llvm::sys::path;

constexpr size_t MostBuildsShown = 3, CommandWidth = 44;

struct Next {
  std::string command, purpose;
};

/// A path as one word of a shell, which no program takes for an option.
std::string word(StringRef text) {
  std::string path = printable(text.starts_with("-") ? "./" + text.str() : text.str());
  if (llvm::all_of(path, [](char c) { return llvm::isAlnum(c) || StringRef("_-./+").contains(c); }))
    return path;
  return "'" + llvm::join(llvm::split(path, '\''), R"('\'')") + "'";
}

/// Nothing for a JIT build, which its first import runs.
std::string commandFor(const check::Step &step, StringRef tree) {
  const StringRef name = path::filename(step.origin.file);
  const std::string folder = joinPath(tree == "." ? "" : tree, path::parent_path(step.origin.file));
  if (name == "setup.py" && step.command[1] != "jit")
    return "pip install --no-build-isolation -e " + word(folder.empty() ? "." : folder);
  std::string command;
  if (step.command[0] != check::Harness)
    command = (step.command[0] == "make" ? "make -f " : "bash ") + word(name);
  else if (step.command[1] == "cmake")
    command = R"sh(cmake -B build -DCMAKE_PREFIX_PATH="$(python -c 'import torch; )sh"
              R"sh(print(torch.utils.cmake_prefix_path)')" && cmake --build build)sh";
  else if (step.command[1] != "jit")
    command = "python " + word(name) + (name.contains("setup") ? " build_ext --inplace" : "");
  return folder.empty() || command.empty() ? command
                                           : "(cd " + word(folder) + " && " + command + ")";
}

/// Says whether the ported tree has a build that `check` can run.
bool addBuilds(const Port &port, StringRef tree, std::vector<Next> &steps) {
  const Tree ported = applied(port.tree, port.plan);
  const check::Builds builds =
      check::buildsOf(ported, llvm::expectedToOptional(readPython(ported)).value_or(Facts()));
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> commands;
  for (const check::Step &step : llvm::concat<const check::Step>(builds.first, builds.second))
    if (std::string command = commandFor(step, tree); !command.empty())
      commands.insert(command);
  for (const std::string &command : commands.getArrayRef().take_front(MostBuildsShown))
    steps.push_back({command, "build it"});
  if (commands.size() > MostBuildsShown)
    steps.back().purpose +=
        llvm::formatv(", and {0} more alike", commands.size() - MostBuildsShown);
  return !builds.first.empty() || !builds.second.empty();
}

std::vector<Next> afterApply(const Options &options, const Port &port) {
  const std::string &out = options.apply.out, &tree = out.empty() ? options.subject : out;
  std::vector<Next> steps, builds;
  // By its hash, the base stays right when the port is committed.
  const std::string base =
      StringRef(
          llvm::expectedToOptional(git::run(port.tree.root(), {"rev-parse", "--short", "HEAD"}))
              .value_or(""))
          .trim()
          .str();
  if (out.empty() && !base.empty())
    steps.push_back(
        {"git " + (tree == "." ? "" : "-C " + word(tree) + " ") + "diff " + base, "read the port"});
  if (port.count(Status::Manual) > 0)
    steps.push_back({"thc-migrate scan " + word(tree), "after your edits, see what is left"});
  if (addBuilds(port, tree, builds))
    steps.push_back(
        {"thc-migrate check " + word(tree), "build a copy and import it; needs no GPU"});
  if (!out.empty() || !base.empty())
    steps.push_back({"thc-migrate verify " + word(options.subject) +
                         (out.empty() ? " --base " + base : " " + word(out)),
                     "compare old and new; add -- and your test command"});
  llvm::append_range(steps, builds);
  return steps;
}

std::vector<Next> stepsAfter(const Options &options, const Port &port) {
  if (port.plan.empty() && (!options.port.quick || port.findings.empty()))
    return {};
  if (options.command == Command::Apply)
    return afterApply(options, port);
  const Next apply{"thc-migrate apply " + word(options.subject), "make the port"};
  if (options.command == Command::Diff)
    return {apply};
  return {{"thc-migrate diff " + word(options.subject), "read the port as a patch"}, apply};
}

} // namespace

std::string nextSteps(const Options &options, const Port &port) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const auto &[command, purpose] : stepsAfter(options, port))
    out << "  " << llvm::left_justify(command, CommandWidth) << " # " << purpose << '\n';
  return text.empty() ? "" : "Next:\n" + text;
}

} // namespace thcm
