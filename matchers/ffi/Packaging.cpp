// How an ffi module reached Python: through a generated package, and through a setup.py.
#include "matchers/build/Edits.h"
#include "matchers/build/ShellValues.h"
#include "matchers/core/Rule.h"
#include "matchers/ffi/Module.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace thcm::ffi {
namespace {

namespace path = llvm::sys::path;

void removePackages(RuleContext &context) {
  std::vector<Module> modules = modulesOf(context.tree(), context.facts());
  for (const Location &where : context.facts().places<Script>()) {
    Script script = context.facts().at<Script>(where).front();
    if (!script.isWrapper)
      continue;
    auto maker = llvm::find_if(modules, [&](const Module &module) {
      return module.obstacle.empty() && where.file == module.package() + "/__init__.py";
    });
    Finding finding{.file = where.file, .range = script.use, .moves = {{where.file, ""}}};
    if (maker != modules.end())
      context.report(finding.exact("removed, as it would hide the module " + maker->call.name));
    else
      context.report(finding.hazard("torch.utils.ffi generated this package, so importing it "
                                    "raises, and no ported script builds a module in its place"));
  }
}

/// `_ext/pool/*.so` and `_ext/pool/_pool.so` become `_ext/pool*.so`.
void repointPackageData(Finding &finding, const SourceFile &file, const python::TextEdit &item,
                        ArrayRef<Module> modules) {
  StringRef name = path::filename(item.text), folder = path::parent_path(item.text);
  size_t at = file.slice(item.range).rfind(("/" + name).str());
  if (at == StringRef::npos || !name.contains(".so") ||
      llvm::none_of(modules, [&](auto &module) { return module.leaf() == path::filename(folder); }))
    return;
  unsigned begin = item.range.begin + at;
  finding.replace({begin, static_cast<unsigned>(begin + 1 + name.size())}, "*.so");
}

/// A build script whose kernels have flags of their own defines the BuildExtension for them.
void importBuilder(Finding &finding, const Setup &setup, ArrayRef<Module> modules) {
  StringRef folder = path::parent_path(finding.file);
  const Module *special = llvm::find_if(modules, [&](const Module &module) {
    return module.hasOwnFlags() && build::isUnder(module.script->path, folder);
  });
  if (setup.runsScripts || special != modules.end())
    build::fill(finding, setup.importSlot, "from runpy import run_path");
  build::fill(finding, setup.importSlot,
              special == modules.end()
                  ? "from torch.utils.cpp_extension import BuildExtension"
                  : "BuildExtension = run_path(" +
                        build::literal(relativePath(special->script->path, folder)) +
                        ")[\"BuildExtension\"]");
}

void portSetup(RuleContext &context) {
  const Tree &tree = context.tree();
  std::vector<Module> modules = portableModules(context);
  if (modules.empty())
    return;
  bool needsCffi = llvm::any_of(tree.files(), [](const SourceFile &file) {
    return StringRef(file.text).contains("import cffi") ||
           StringRef(file.text).contains("from cffi");
  });
  for (const Location &where : context.facts().places<Setup>()) {
    const SourceFile &file = tree.file(where.file);
    Setup setup = context.facts().at<Setup>(where).front();
    if (llvm::none_of(modules, [&](const Module &module) {
          return build::isUnder(module.script->path, path::parent_path(file.path));
        }))
      continue;
    Finding finding{.file = file.path, .range = setup.range};
    if (!setup.obstacle.empty()) {
      context.report(finding.manual(setup.obstacle + "; put the build script's extension in " +
                                    "ext_modules, and build it with BuildExtension"));
      continue;
    }
    for (const auto &[range, text] : setup.edits)
      // This one names the script's variable: `)["ffi"]`.
      if (text.starts_with(")[") && areMadeOnDemand(context))
        finding.replace(range, ")[" + build::pythonString(file, Maker) + "]()");
      else
        finding.replace(range, text);
    importBuilder(finding, setup, modules);
    for (const auto &[range, text] : setup.requirements)
      if (!needsCffi && StringRef(text).take_while(llvm::isAlnum) == "cffi")
        build::removeItems(finding, file, range);
    for (const python::TextEdit &item : setup.packageData)
      repointPackageData(finding, file, item, modules);
    if (!finding.edits.empty())
      context.report(finding.exact("this now installs the cpp_extension module"));
  }
}

} // namespace

static Rule generatedPackageRule() {
  return {.name = "ffi/generated-package",
          .phase = Phase::Module,
          .summary = "Deletes the __init__.py that create_extension generated for a module.",
          .why = "Python prefers a package to a module of the same name, so the build would pass "
                 "and the import would fail.",
          .before = "_ext/pool/__init__.py",
          .after = "",
          .limits = "The old binary beside it stays, and is never loaded.",
          .scope = Scope::Everywhere,
          .propose = removePackages};
}

static Rule setupScriptRule() {
  return {.name = "ffi/setup-script",
          .phase = Phase::Module,
          .summary = "Makes a setup.py install the ported module.",
          .why = "cffi_modules takes only what cffi builds, and package_data names the old binary.",
          .before = "setup(cffi_modules=['build.py:ffi'])",
          .after = "setup(cmdclass={\"build_ext\": BuildExtension},\n"
                   "      ext_modules=[run_path('build.py')['make_extension']()])",
          .limits = "It must be in the build script's folder. One with ext_modules or a build_ext "
                    "of its own is reported.",
          .scope = Scope::Everywhere,
          .propose = portSetup};
}

static const Registration Rules{generatedPackageRule, setupScriptRule};

} // namespace thcm::ffi
