// Gives the build of a stable module its target version and Python's limited API.
#include "matchers/stable/Build.h"

#include "matchers/build/Edits.h"
#include "matchers/stable/Modules.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::stable {
namespace {

/// PyTorch 2.11, and the oldest Python that it runs on.
constexpr StringRef VersionFlag = "-DTORCH_TARGET_VERSION=0x020b000000000000", PythonTag = "cp310";

class Builder {
public:
  Builder(const RuleContext &context, const Module &module)
      : module(module), script(context.tree().file(module.script)),
        calls(context.facts().at<PythonCall>({module.script, 0})),
        finding{.file = module.script, .range = module.target.range} {}

  /// Several modules may come from one call, and from one script.
  Finding run(bool isFirstOfCall, bool isFirstOfScript, bool isSecondBuild) {
    const std::string what = module.name + " is now built on the stable ABI of PyTorch 2.11";
    // The bundled headers have the same version and limit, for a build that cannot be given them.
    if (!module.ownsCall)
      return finding.review(what + ", but is still named for one Python, as the same call builds "
                                   "a module that stays on ATen");
    std::vector<std::string> flags;
    if (!StringRef(script.text).contains("TORCH_TARGET_VERSION"))
      flags.push_back(build::pythonString(script, VersionFlag));
    if (isSecondBuild)
      flags.push_back(build::pythonString(
          script,
          "-D" + NamespaceMacro.str() + "=" +
              identifierFor(StringRef(module.script).rsplit('.').first.str() + " " + module.name)));
    if (isFirstOfCall && !flags.empty())
      fill(finding, module.target.flagSlot, llvm::join(flags, ", "));
    if (module.target.kind == build::Target::Kind::Jit)
      return finding.exact(what);
    for (const PythonCall &call : calls) {
      auto lacks = [&](StringRef keyword) { return !llvm::is_contained(call.keywords, keyword); };
      if (isFirstOfCall && call.callee == module.target.range && lacks("py_limited_api"))
        fill(finding, call.slot, "py_limited_api=True");
      // With `script_args` it only builds in place.
      if (isFirstOfScript && module.ownsScript && script.slice(call.callee).ends_with("setup") &&
          !lacks("ext_modules") && lacks("options") && lacks("script_args"))
        fill(finding, call.slot,
             "options={" + build::pythonString(script, "bdist_wheel") + ": {" +
                 build::pythonString(script, "py_limited_api") + ": " +
                 build::pythonString(script, PythonTag) + "}}");
    }
    return finding.exact(what + ", for every Python from 3.10 on");
  }

private:
  const Module &module;
  const SourceFile &script;
  const std::vector<PythonCall> calls;
  Finding finding;
};

void propose(RuleContext &context) {
  std::set<Location> calls;
  std::set<std::string> scripts, bindings;
  for (const Module &module : movingModules(context.facts())) {
    bool isSecondBuild = false;
    for (const std::string &path : module.files)
      if (StringRef(context.tree().file(path).text).contains("PYBIND11_MODULE"))
        isSecondBuild |= !bindings.insert(path).second;
    context.report(Builder(context, module)
                       .run(calls.insert(module.where()).second,
                            scripts.insert(module.script).second, isSecondBuild));
  }
}

} // namespace

static Rule moduleRule() {
  return {.name = ModuleRule,
          .phase = Phase::Build,
          .summary = "Builds a module for the stable ABI, or names all that keeps it on ATen.",
          .why = "With a target version and Python's limited API, one binary loads in every later "
                 "PyTorch and Python.",
          .before = "CppExtension('ops', ['ops.cpp'])",
          .after = "CppExtension('ops', ['ops.cpp'], py_limited_api=True,\n"
                   "    extra_compile_args=['-DTORCH_TARGET_VERSION=0x020b000000000000'])",
          .limits = "It needs a setup script or a JIT call whose sources can be read. Modules that "
                    "share a file with ATen in it move together.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{moduleRule};

} // namespace thcm::stable
