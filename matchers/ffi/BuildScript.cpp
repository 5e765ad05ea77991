// Turns a script that calls create_extension into a cpp_extension build of the same modules.
#include "matchers/core/Rule.h"
#include "matchers/ffi/Extension.h"
#include "matchers/ffi/Templates.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace thcm::ffi {
namespace {

namespace json = llvm::json;
namespace path = llvm::sys::path;
using Strings = std::vector<std::string>;

std::string importsFor(ArrayRef<Module> modules) {
  std::string names = "BuildExtension";
  if (llvm::any_of(modules, [](auto &one) { return !one.usesCuda() || one.isCudaOptional(); }))
    names += ", CppExtension";
  if (llvm::any_of(modules, std::mem_fn(&Module::usesCuda)))
    names += ", CUDAExtension";
  return names;
}

/// A script that is a setup.py too keeps its other statements. Any other is written anew.
Finding port(const RuleContext &context, const SourceFile &file, const Script &script,
             ArrayRef<Module> modules) {
  Finding finding{.file = file.path, .range = script.use};
  Strings notes, names, functions, variables;
  json::Array described;
  for (const Module &module : modules) {
    std::string stem = module.leaf().ltrim('_').str(), variable = module.call.variable;
    while (llvm::is_contained(functions, stem + "_extension"))
      stem += "_other";
    if (variable.empty() || llvm::is_contained(variables, variable))
      variable = stem + "_module";
    json::Object data = describeExtension(context, module, finding, notes);
    data["function"] = functions.emplace_back(stem + "_extension");
    data["variable"] = variables.emplace_back(variable);
    described.push_back(std::move(data));
    names.push_back(module.call.name);
    if (script.callsSetup)
      finding.replace(module.call.range, functions.back() + "()");
  }
  std::string base = relativePath(modules[0].call.folder, path::parent_path(file.path));
  std::string text = renderBuildScript(
      json::Object{{"isWhole", !script.callsSetup},
                   {"needsTorch", script.callsSetup ||
                                      llvm::any_of(modules, std::mem_fn(&Module::isCudaOptional))},
                   {"imports", importsFor(modules)},
                   {"base", base == "." ? "" : " / " + literal(base)},
                   {"modules", std::move(described)},
                   {"project", modules[0].leaf().trim('_').str()},
                   {"variables", llvm::join(variables, ", ")}});

  if (script.callsSetup) {
    finding.replace(script.use, text + "\n");
  } else {
    // A file that did not end in a newline still does not.
    StringRef whole = StringRef(text).drop_back(file.text.ends_with("\n") ? 0 : 1);
    finding.replace({script.preambleEnd, static_cast<unsigned>(file.text.size())}, whole);
    if (!script.commands.empty())
      notes.push_back("it no longer runs '" + llvm::join(script.commands, "' or '") + "'");
  }
  notes.insert(notes.begin(), "this script now builds " + llvm::join(names, " and ") +
                                  " with cpp_extension, from the values that it has on Linux");
  return finding.review(llvm::join(notes, "; "));
}

void propose(RuleContext &context) {
  std::vector<Module> all = modulesOf(context.tree(), context.facts());
  ArrayRef<Module> rest = all;
  for (const Location &where : context.facts().places<Script>()) {
    const SourceFile &file = context.tree().file(where.file);
    Script script = context.facts().at<Script>(where).front();
    ArrayRef<Module> modules = rest.take_front(script.creations.size());
    rest = rest.drop_front(modules.size());
    Finding finding{.file = file.path, .range = script.use};
    if (script.isWrapper || context.tree().holdsThc())
      continue;
    if (StringRef(file.text).contains("_wrap_function") && modules.empty())
      context.report(finding.manual("torch.utils.ffi is gone, and a ported module needs no "
                                    "wrapper; import its functions from it directly"));
    else if (modules.empty())
      context.report(finding.manual("torch.utils.ffi is gone, and this file does not call "
                                    "create_extension in a way that can be followed; use "
                                    "torch.utils.cpp_extension"));
    else if (!modules[0].obstacle.empty())
      context.report(finding.manual("torch.utils.ffi is gone, and " + modules[0].obstacle +
                                    "; mend that and run again, or use torch.utils.cpp_extension"));
    else
      context.report(port(context, file, script, modules));
  }
}

} // namespace

static Rule buildScriptRule() {
  return {.name = "ffi/build-script",
          .phase = Phase::Module,
          .makes = Change::BuildScript,
          .summary = "Turns a torch.utils.ffi build script into a cpp_extension one.",
          .why = "torch.utils.ffi is gone. The script keeps its name, builds in place under the "
                 "same module names, and now compiles the kernels too.",
          .before = "ffi = create_extension('_ext.pool', headers, ['src/pool.c'],\n"
                    "                       extra_objects=['src/pool_kernel.cu.o'])",
          .after = "CUDAExtension('_ext.pool',\n"
                   "              ['src/pool.cpp', 'src/pool_kernel.cu', 'src/pool_bindings.cpp'])",
          .limits = "The script is read, not run. Its other statements go, unless it also calls "
                    "setup, and an argument that only running it could tell is reported.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{buildScriptRule};

} // namespace thcm::ffi
