#include "tool/census/Scope.h"

#include "matchers/core/Legacy.h"

namespace thcm {
namespace {

bool isHostHeader(StringRef header) {
  return llvm::is_contained({"lua.h", "lua.hpp", "luaT.h", "lauxlib.h", "jni.h", "mex.h"}, header);
}

} // namespace

llvm::DenseSet<const SourceFile *> findExtensionFiles(const Tree &tree, const Census &census,
                                                      bool portsTensors) {
  if (tree.holdsThc())
    return {};
  auto includes = [&](bool (*test)(StringRef)) {
    return [&tree, test](const SourceFile *file) {
      return llvm::any_of(file->includes, [&](const Include &include) {
        return !tree.resolve(include) && test(include.header);
      });
    };
  };
  auto usesTensors = [&](const SourceFile *file) {
    return llvm::any_of(census.in(*file),
                        [](const Sighting &seen) { return isLegacyTensorName(seen.mention.name); });
  };
  auto anyFile = [&](auto test) {
    return llvm::any_of(llvm::make_pointer_range(tree.files()), test);
  };
  bool isForPython = anyFile(includes(isTorchHeader)) || anyFile([](const SourceFile *file) {
                       return StringRef(file->text).contains("torch.utils.ffi");
                     });
  bool isExtension = anyFile(usesTensors) && !anyFile(includes(isTorchHeader))
                         ? portsTensors && (isForPython || !anyFile(includes(isHostHeader)))
                         : isForPython || anyFile(includes(isLegacyHeader));
  if (!isExtension)
    return {};

  llvm::DenseSet<const SourceFile *> found, compiled;
  auto consider = [&](const Unit &unit) {
    compiled.insert_range(unit.files);
    bool isC = unit.main->language == Language::C,
         hasTensors = llvm::any_of(unit.files, usesTensors);
    bool usesTh = hasTensors || llvm::any_of(unit.files, includes(isLegacyHeader));
    if (unit.usesTorch || (!isC && !hasTensors) ||
        (portsTensors && usesTh && llvm::none_of(unit.files, includes(isHostHeader))))
      found.insert_range(unit.files);
  };
  llvm::for_each(tree.units(), consider);
  // A module's plain C source shares a header with its others, and is built as they are.
  llvm::DenseSet<const SourceFile *> ofC;
  for (const Unit &unit : tree.units())
    if (unit.main->language == Language::C && !unit.usesTorch && found.contains(unit.main))
      ofC.insert_range(unit.files);
  for (const Unit &unit : tree.units())
    if (llvm::any_of(unit.files, [&](auto *file) { return ofC.contains(file); }) &&
        llvm::none_of(unit.files, includes(isHostHeader)))
      found.insert_range(unit.files);
  for (const SourceFile &file : tree.files())
    if (!compiled.contains(&file) && !Tree::isBundled(file))
      consider(tree.unitFor(file));
  return found;
}

} // namespace thcm
