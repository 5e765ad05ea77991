// What else stops a setup.py or a JIT build on today's PyTorch.
#include "matchers/build/Edits.h"
#include "matchers/core/Rule.h"
#include "matchers/python/Unreadable.h"

namespace thcm::build {
namespace {

/// Calls `handle` on each Python build script that the rule has in its scope.
auto onScripts(void (*handle)(RuleContext &, const SourceFile &, const Script &)) {
  return [handle](RuleContext &context) {
    for (const Location &where : context.facts().places<Script>())
      if (const SourceFile &file = context.tree().file(where.file); context.covers(file))
        handle(context, file, context.facts().at<Script>(where).front());
  };
}

void nameDeviceType(RuleContext &context, const SourceFile &file, const Script &script) {
  for (auto [range, value] : script.cudaArguments) {
    std::string cuda = pythonString(file, "cuda"), cpu = pythonString(file, "cpu");
    StringRef test = file.slice(value);
    Finding finding{.file = file.path, .range = range};
    std::string operand = test.contains(" if ") ? ("(" + test + ")").str() : test.str();
    // Before 2.6 the argument was a flag, which a name sets and an empty string does not.
    const bool servesFlag = context.baseline().torch < 206;
    const StringRef keyword = servesFlag ? "" : "device_type=";
    if (servesFlag)
      cpu = pythonString(file, "");
    // A keyword's range takes in any parentheses around its value.
    if (test == "True" || test == "False")
      finding.replace(range, keyword + (test == "True" ? cuda : cpu));
    else
      finding.replace(range, keyword + cuda + " if " + operand + " else " + cpu);
    context.report(finding.exact("this function now takes a device type"));
  }
}

void reportGates(RuleContext &context, const SourceFile &file, const Script &script) {
  for (Range test : script.versionGates)
    context.report(Finding{.file = file.path, .range = test}.manual(
        "this test of PyTorch's version stops the build on 2.11; remove or widen it"));
}

void reportUnreadable(RuleContext &context) {
  auto builds = [](const SourceFile &file) {
    return StringRef(file.text).contains("cpp_extension");
  };
  python::reportUnreadable(context, builds, "build file");
}

} // namespace

static Rule pathsArgumentRule() {
  return {.name = "build/paths-argument",
          .phase = Phase::Build,
          .summary = "Gives include_paths and library_paths a device type.",
          .why = "Their `cuda` argument is gone, so the call raises a TypeError.",
          .before = "include_paths(cuda=True)",
          .after = "include_paths(device_type='cuda')",
          .limits = "A positional argument is ported only if it is True or False.",
          .propose = onScripts(nameDeviceType)};
}

static Rule versionGateRule() {
  return {.name = "build/version-gate",
          .phase = Phase::Build,
          .summary = "Reports a build script that refuses today's PyTorch by its version.",
          .why = "The port cannot know what else the authors meant to guard against.",
          .before = "assert torch.__version__.startswith('1.')",
          .after = "assert int(torch.__version__.split('.')[0]) >= 1",
          .limits =
              "It finds an `assert`, or an `if` that raises or exits, and tries version 2.11.",
          .propose = onScripts(reportGates)};
}

static Rule unreadableRule() {
  return {.name = "build/unreadable",
          .phase = Phase::Build,
          .summary = "Reports a Python build file that does not parse.",
          .why = "Its flags and libraries were not checked. The rest of the tree is still ported.",
          .limits = "Files are parsed by the Python on the PATH, which must be 3.9 or later.",
          .propose = reportUnreadable};
}

static const Registration Rules{pathsArgumentRule, versionGateRule, unreadableRule};

} // namespace thcm::build
