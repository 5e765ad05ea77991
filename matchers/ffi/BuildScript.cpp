// Turns a script that calls create_extension into a cpp_extension build of the same modules.
#include "matchers/build/ShellValues.h"
#include "matchers/build/Standard.h"
#include "matchers/core/Rule.h"
#include "matchers/ffi/Extension.h"
#include "matchers/ffi/Templates.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace thcm::ffi {
namespace {

namespace json = llvm::json;
namespace path = llvm::sys::path;
using Strings = std::vector<std::string>;

/// The names to import from cpp_extension.
std::string importsFor(ArrayRef<Module> modules) {
  Strings names;
  if (llvm::none_of(modules, std::mem_fn(&Module::hasOwnFlags)))
    names.emplace_back("BuildExtension");
  if (llvm::any_of(modules, [](auto &one) { return !one.usesCuda() || one.cudaPart(); }))
    names.emplace_back("CppExtension");
  if (llvm::any_of(modules, std::mem_fn(&Module::usesCuda)))
    names.emplace_back("CUDAExtension");
  return llvm::join(names, ", ");
}

bool needsTorch(const SourceFile &file, const Script &script, ArrayRef<Module> modules) {
  auto asksForGpu = [](StringRef python) { return python.contains("torch.cuda"); };
  // `import torch.utils.ffi` gave the script the name `torch` too.
  return (script.stays && file.slice(script.use).starts_with("import")) ||
         llvm::any_of(script.edits, [&](auto &edit) { return asksForGpu(edit.text); }) ||
         llvm::any_of(modules, [&](const Module &module) {
           return llvm::any_of(module.call.parts,
                               [&](auto &one) { return asksForGpu(one.test); }) ||
                  llvm::any_of(module.call.calls, [&](auto &one) { return asksForGpu(one.text); });
         });
}

Finding port(const RuleContext &context, const SourceFile &file, const Script &script,
             ArrayRef<Module> modules) {
  Finding finding{.file = file.path, .range = script.use};
  auto unused = [&](const std::string &name) {
    const llvm::Regex Binding("(^|[^A-Za-z0-9_.])" + name + "( *=[^=]|\\()");
    return script.stays && Binding.match(file.text) ? "_" + name : name;
  };
  const std::string base = unused("BASE");
  Strings notes, names, functions, variables;
  json::Array described;
  const bool isOnDemand = !script.stays && areMadeOnDemand(context);
  for (const Module &module : modules) {
    std::string stem = module.leaf().ltrim('_').str(), variable = module.call.variable;
    while (llvm::is_contained(functions, stem + "_extension"))
      stem += "_other";
    if (variable.empty() || llvm::is_contained(variables, variable))
      variable = stem + "_module";
    json::Object data = describeExtension(context, module, base, finding, notes);
    data["function"] = functions.emplace_back(
        unused(isOnDemand && modules.size() == 1 ? Maker.str() : stem + "_extension"));
    data["variable"] = variables.emplace_back(isOnDemand ? functions.back() + "()" : variable);
    described.push_back(std::move(data));
    names.push_back(module.call.name);
    for (const auto &[range, arguments] : module.call.calls)
      if (script.stays)
        finding.replace(range, functions.back() + "(" + arguments + ")");
  }
  std::string folder = relativePath(modules[0].call.folder, path::parent_path(file.path));
  auto lacks = [&](StringRef module) { return !llvm::is_contained(script.imported, module); };
  json::Object data{{"isWhole", !script.stays},
                    {"hasVariables", !isOnDemand},
                    {"needsSetup", !script.callsSetup},
                    {"buildsInPlace", script.stays && !script.callsSetup},
                    {"needsOs", lacks("os")},
                    {"needsTorch", lacks("torch") && (needsTorch(file, script, modules) ||
                                                      build::defaultsToCxx14(context.baseline()))},
                    {"hasOwnFlags", llvm::any_of(modules, std::mem_fn(&Module::hasOwnFlags))},
                    {"imports", importsFor(modules)},
                    {"base", base},
                    {"folder", folder == "." ? "" : " / " + build::literal(folder)},
                    {"modules", std::move(described)},
                    {"project", modules[0].leaf().trim('_').str()},
                    {"variables", llvm::join(variables, ", ")}};
  std::string imports = renderImports(data), body = renderBuildScript(std::move(data));

  if (script.stays) {
    finding.replace(script.use, StringRef(imports).rtrim());
    bool hasGap = file.slice(file.lineAt(script.importsEnd)).trim().empty();
    finding.insert(script.importsEnd, body + (hasGap ? "\n" : "\n\n"));
    for (const auto &[range, text] : script.edits)
      finding.replace(range, text);
  } else {
    // A file that did not end in a newline still does not.
    finding.replace({script.preambleEnd, static_cast<unsigned>(file.text.size())},
                    imports + StringRef(body).drop_back(file.text.ends_with("\n") ? 0 : 1));
  }
  if (!script.callsSetup && !script.commands.empty())
    notes.push_back("it no longer runs '" + llvm::join(script.commands, "' or '") + "'");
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
          .after = "sources = [\n"
                   "    \"src/pool.cpp\",\n"
                   "    \"src/pool_kernel.cu\",\n"
                   "    \"src/pool_bindings.cpp\",\n"
                   "]\n"
                   "return CUDAExtension(\n"
                   "    \"_ext.pool\",\n"
                   "    sources,\n"
                   ")",
          .limits = "The script is read, not run. Its other statements go, unless it also calls "
                    "setup or they decide a macro, a flag, a folder, a library or a file. A name "
                    "or a source that only running it could tell is reported.",
          .scope = Scope::Everywhere,
          .propose = propose};
}

static const Registration Rules{buildScriptRule};

} // namespace thcm::ffi
