// The include paths and macros that a unit is compiled with.
#pragma once

#include "matchers/core/Facts.h"
#include "matchers/core/Tree.h"
#include "tool/frontend/Built.h"
#include "tool/support/Error.h"

#include "llvm/ADT/StringSet.h"

namespace thcm {

struct FlagOptions {
  /// -p: the folder that holds compile_commands.json.
  std::string buildDir;
  /// -I and -D.
  std::vector<std::string> includeDirs, defines;
  /// The configuration's include folders, which start from the tree's root.
  std::vector<std::string> treeIncludeDirs;
};

class Flags {
public:
  /// With no -p, a compile database in the tree's root or its build/ is used if there is one.
  /// A file that is in none gets the flags of its build files, the Python ones among `facts`.
  static Expected<Flags> load(const Tree &tree, const FlagOptions &options,
                              const Facts &facts = {});

  /// The -I, -isystem, -D and -U flags that the user gave or the build uses, one word each.
  std::vector<std::string> of(const SourceFile &main) const;
  /// The macros that the build may define for it, under any condition that is known.
  std::set<std::string> macrosOf(const SourceFile &main) const;
  /// Whether a build file or the compile database names `source`.
  bool isNamed(const SourceFile &source) const {
    return named.contains(source.path) || fromDatabase.contains(source.path);
  }
  Built builtOf(const SourceFile &main) const;

private:
  void readBuildFiles(const Tree &tree, const Facts &facts);
  StringRef pathBefore(StringRef path) const;

  std::vector<std::string> given;
  llvm::StringSet<> named;
  llvm::StringMap<Built> built;
  llvm::StringMap<std::vector<std::string>> fromDatabase, fromBuildFiles, otherMacros;
};

} // namespace thcm
