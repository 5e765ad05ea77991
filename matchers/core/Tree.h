// The user's source tree as a value: its files, who includes whom, and its translation units.
#pragma once

#include "matchers/core/Source.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

#include <memory>

namespace thcm {

using llvm::ArrayRef;

/// A file that the compiler is run on, and all that it may include in any configuration.
struct Unit {
  const SourceFile *main;
  llvm::SetVector<const SourceFile *> files;
  /// Folders, relative to the root, that its quoted and its angled includes are found in.
  std::vector<std::string> quoteDirs, angleDirs;
  /// Whether it includes headers of an installed PyTorch.
  bool usesTorch = false;
  /// Whether a C++ source is read as CUDA, to see its code under `#ifdef __CUDACC__`.
  bool isUnderNvcc = false;
  /// Whether it is a header that only host sources include, as an ffi module's is after its port.
  bool isForHost = false;

  /// Cuda, Cxx or C. Any other header that is parsed alone counts as CUDA.
  Language language() const;
};

/// One `#include` of a file of the tree.
struct Inclusion {
  const SourceFile *by;
  const Include *include;
};

class Tree {
public:
  using Files = std::vector<std::shared_ptr<const SourceFile>>;
  /// From each symbolic link to the file of the tree that it leads to.
  using Links = std::map<std::string, std::string>;

  Tree(std::string root, Files files, Links links = {});

  /// The same tree with `changed` added, or in the place of files with the same paths, and
  /// without those that are `removed`.
  Tree with(const Files &changed, ArrayRef<std::string> removed = {}) const;

  /// An absolute path with no links in it.
  const std::string &root() const { return rootPath; }
  /// In order of their paths.
  auto files() const { return llvm::make_pointee_range(allFiles); }
  const Links &links() const { return allLinks; }
  const SourceFile *find(StringRef path) const { return byPath.lookup(path); }
  const SourceFile &file(StringRef path) const { return *find(path); }

  /// The file of the tree that `include` means. With no compile command to go by, that is the
  /// file beside the includer, or else the nearest one whose path ends that way.
  const SourceFile *resolve(const Include &include) const { return targets.lookup(&include); }
  ArrayRef<Inclusion> inclusionsOf(const SourceFile &file) const;

  ArrayRef<Unit> units() const { return allUnits; }
  /// The unit that `main` would be if it were compiled.
  Unit unitFor(const SourceFile &main) const;
  /// The files that are compiled together with `file`, itself included.
  llvm::SetVector<const SourceFile *> companions(const SourceFile &file) const;

  bool definesMacro(StringRef name) const { return macroWords.lookup(name); }
  bool isNamedInMacro(StringRef name) const { return macroWords.contains(name); }

  /// Whether THC itself is part of the tree.
  bool holdsThc() const { return byName.contains("THCGeneral.h"); }
  /// Whether `file` is one of the bundled headers that an earlier port copied here.
  static bool isBundled(const SourceFile &file);

private:
  const SourceFile *search(const SourceFile &from, const Include &include) const;

  std::string rootPath;
  Files allFiles;
  Links allLinks;
  llvm::StringMap<const SourceFile *> byPath;
  llvm::StringMap<std::vector<const SourceFile *>> byName;
  llvm::DenseMap<const Include *, const SourceFile *> targets;
  llvm::DenseMap<const SourceFile *, std::vector<Inclusion>> inclusions;
  std::vector<Unit> allUnits;
  /// The words of each `#define`, and whether one is a macro's name.
  llvm::DenseMap<StringRef, bool> macroWords;
};

/// The path that a file is included by: a configured header's has no ".in".
StringRef includedPath(const SourceFile &file);
/// Whether `header` belongs to PyTorch's C++ API.
bool isTorchHeader(StringRef header);

} // namespace thcm
