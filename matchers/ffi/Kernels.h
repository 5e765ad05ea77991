// cffi compiled only C, so a script ran nvcc first and create_extension was given the objects.
// This finds the way back from those objects to their sources.
#pragma once

#include "matchers/build/Commands.h"
#include "matchers/ffi/Module.h"

namespace thcm::ffi {

/// For a script that has nothing left to do.
constexpr StringRef RetiredRemark = "The Python build script now compiles the kernels.";

/// A command of a shell script, of a Makefile or of an ffi script.
struct Step {
  const SourceFile *script;
  /// The one that the script builds in.
  std::string folder;
  build::Command command;

  bool runsNvcc() const;
  /// The file names of the words that are sources, and of those that are objects or libraries.
  std::vector<StringRef> sources() const;
  std::vector<StringRef> objects() const;
  /// The file name of the object or library that it makes.
  StringRef output() const;
  /// A script changes folders as it likes, so this goes by the file's name. A pattern rule or a
  /// loop names no source, and counts for the kernels of the module that it is part of.
  bool compiles(const Module &module, const SourceFile &kernel) const;
};

class KernelFinder {
public:
  KernelFinder(const Tree &tree, const Facts &facts);

  ArrayRef<Step> steps() const { return allSteps; }
  /// Moves the objects and libraries that the tree builds into the module's kernels.
  void complete(Module &module) const;

private:
  using Sources = std::vector<const SourceFile *>;

  Sources sourcesOf(const Module &module, StringRef object, unsigned depth = 0) const;
  Sources fromCommands(const Module &module, StringRef object, unsigned depth) const;
  Sources fromCMake(const Module &module, StringRef library) const;
  Sources definingCallees(const Module &module) const;
  Sources sharingHeaders(const Module &module) const;
  const SourceFile *nearest(StringRef object, StringRef folder,
                            llvm::function_ref<bool(const SourceFile &)> fits) const;

  const Tree &tree;
  std::vector<Step> allSteps;
};

} // namespace thcm::ffi
