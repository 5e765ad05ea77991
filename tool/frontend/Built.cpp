#include "tool/frontend/Built.h"

#include "matchers/build/Script.h"
#include "matchers/ffi/Module.h"
#include "matchers/python/Facts.h"

namespace thcm {
namespace {

using build::Target;

/// Most scripts that mention PyTorch only install or train something.
bool compiles(const SourceFile &script, const Target &target) {
  return target.kind != Target::Kind::Commands || !target.sources.empty() ||
         llvm::any_of(std::array{"nvcc", "gcc", "g++", "$(cc)", "$(cxx)"}, [&](StringRef compiler) {
           return StringRef(script.text).contains_insensitive(compiler);
         });
}

} // namespace

llvm::StringMap<Built> builtSources(const Tree &tree, const Facts &facts) {
  llvm::StringMap<Built> built;
  auto note = [&](const SourceFile &source, Built how) {
    Built &known = built.try_emplace(source.path, how).first->second;
    if (how.certainty > known.certainty)
      known = how;
    else if (how.certainty == known.certainty)
      known.isBySetuptools &= how.isBySetuptools;
  };
  bool mayBuildAny = !facts.places<python::Unreadable>().empty();
  for (const ffi::Module &module : ffi::modulesOf(tree, facts)) {
    mayBuildAny |= !module.obstacle.empty();
    for (const SourceFile *source :
         llvm::concat<const SourceFile *const>(module.sources, module.kernels))
      note(*source, {.certainty = Built::InModule, .isByTorch = true, .isBySetuptools = true});
  }
  for (const build::Script &script : build::scriptsOf(tree, facts))
    for (const Target &target : script.targets) {
      if (!compiles(tree.file(script.path), target))
        continue;
      // Unlike a setup script, the file with a JIT call may be anywhere.
      mayBuildAny |= target.kind == Target::Kind::Jit && target.hasUnknownSources;
      const bool isByTorch = target.isBuiltByTorch();
      const bool isBySetuptools =
          target.kind == Target::Kind::Extension || target.kind == Target::Kind::PlainExtension;
      for (const SourceFile *source : build::possibleSources(tree, script, target))
        note(*source, {.isByTorch = isByTorch, .isBySetuptools = isBySetuptools});
      const bool isModule = isByTorch || isBySetuptools;
      for (const SourceFile *source : build::namedSources(tree, target))
        note(*source, {isModule ? Built::InModule : Built::ByCommands, isByTorch,
                       isByTorch && !target.hasUnknownFolders, isBySetuptools});
    }
  mayBuildAny |= built.empty();
  for (const Unit &unit : tree.units())
    if (!built.contains(unit.main->path))
      note(*unit.main, {mayBuildAny || build::isSpelledInScript(tree, *unit.main) ? Built::Perhaps
                                                                                  : Built::No});
  return built;
}

} // namespace thcm
