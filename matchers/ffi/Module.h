// A module that torch.utils.ffi built, with all the sources that went into it.
#pragma once

#include "matchers/build/Script.h"
#include "matchers/core/Rule.h"
#include "matchers/ffi/Facts.h"

namespace thcm::ffi {

struct Module {
  const SourceFile *script;
  /// Its objects and libraries are those that no source of the tree accounts for.
  Creation call;
  std::vector<const SourceFile *> headers, sources;
  /// The sources of the objects and libraries that were compiled beforehand, mostly by nvcc.
  std::vector<const SourceFile *> kernels;
  /// Those of nvcc's flags that change what the kernels compute.
  std::vector<std::string> nvccFlags;
  /// The new source that binds the headers' functions.
  std::string bindings;
  /// Why the module cannot be ported, if so.
  std::string obstacle;

  /// The last part of its name.
  StringRef leaf() const { return StringRef(call.name).substr(call.name.rfind('.') + 1); }
  /// The folder that create_extension generated for it.
  std::string package() const;
  bool usesCuda() const;
  /// Whether it builds without CUDA too, from fewer files.
  bool isCudaOptional() const;
  /// Whether one of its headers, sources or kernels belongs to the optional part.
  bool isOptional(const SourceFile &file) const;
  /// Its sources and kernels, with the preprocessor flags that they were compiled with.
  build::Target asTarget() const;
  /// Its sources and kernels, and all that they include.
  llvm::SetVector<const SourceFile *> files(const Tree &tree) const;
};

/// In the order of their scripts. If one of a script's modules has an obstacle, all of them do.
std::vector<Module> modulesOf(const Tree &tree, const Facts &facts);
/// Those with no obstacle.
std::vector<Module> portableModules(const RuleContext &context);

/// `path` as seen from `folder`. An absolute one stays as it is.
std::string relativePath(StringRef path, StringRef folder);

} // namespace thcm::ffi
