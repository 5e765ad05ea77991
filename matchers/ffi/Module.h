// A module that torch.utils.ffi built, with all the sources that went into it.
#pragma once

#include "matchers/build/Script.h"
#include "matchers/core/Rule.h"
#include "matchers/ffi/Facts.h"

namespace thcm::ffi {

/// A flag of the command that compiled a kernel.
struct KernelFlag {
  /// Its usual value, and the Python expression that gives it.
  std::string text, python;
  /// When it is passed, in Python. Empty for always.
  std::string condition;

  bool operator==(const KernelFlag &) const = default;
};

/// One compilation of a kernel, with those of its flags that change what it computes.
struct Compilation {
  const SourceFile *source;
  std::vector<KernelFlag> flags;
  /// Whether the flags that the module's other sources get would be wrong for it.
  bool standsApart = false;
};

struct Module {
  const SourceFile *script;
  /// Its objects and libraries are those that no source of the tree accounts for.
  Creation call;
  std::vector<const SourceFile *> headers, sources;
  /// The sources of the objects and libraries that were compiled beforehand, mostly by nvcc.
  std::vector<const SourceFile *> kernels;
  /// For those kernels that a command of the tree is known to compile.
  std::vector<Compilation> compilations;
  /// The flags of those commands that could not be carried over.
  std::vector<std::string> lostFlags;
  /// The objects that each kernel is a source of.
  std::multimap<const SourceFile *, std::string> objectsOf;
  /// The new source that binds the headers' functions.
  std::string bindings;
  /// Why the module cannot be ported, if so.
  std::string obstacle;

  /// The last part of its name.
  StringRef leaf() const { return StringRef(call.name).substr(call.name.rfind('.') + 1); }
  /// The folder that create_extension generated for it.
  std::string package() const;
  bool usesCuda() const;
  /// The part that one of its headers, sources or kernels belongs to, unless that is always built.
  const Part *partOf(const SourceFile &file) const;
  const Part *partWith(StringRef path) const;
  /// Null unless it builds without CUDA too.
  const Part *cudaPart() const;
  /// Whether a kernel needs flags of its own, which PyTorch's BuildExtension cannot give.
  bool hasOwnFlags() const;
  /// The -I, -D and -U flags that one of its sources or kernels is usually compiled with.
  std::vector<std::string> preprocessorFlags(const SourceFile &main) const;
  /// The macros that the new build may define for it, under any condition.
  std::vector<std::string> macroNames(const SourceFile &main) const;
  /// Its sources and kernels, and all that they include.
  llvm::SetVector<const SourceFile *> files(const Tree &tree) const;
};

/// In the order of their scripts. If one of a script's modules has an obstacle, all of them do.
std::vector<Module> modulesOf(const Tree &tree, const Facts &facts);
/// Those with no obstacle.
std::vector<Module> portableModules(const RuleContext &context);

/// Whether each script that is written anew gives its one module by this function, and so does
/// nothing when it is imported. Otherwise Python that imports a script still finds its variables.
constexpr StringRef Maker = "make_extension";
bool areMadeOnDemand(const RuleContext &context);

/// `path` as seen from `folder`. An absolute one stays as it is.
std::string relativePath(StringRef path, StringRef folder);

} // namespace thcm::ffi
