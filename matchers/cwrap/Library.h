// The tree's own THC and THCUNN: what they define, and who uses it.
#pragma once

#include "matchers/core/Declarations.h"
#include "matchers/core/Tree.h"
#include "matchers/cwrap/Items.h"

#include <set>

namespace thcm::cwrap {

/// What an operator's functions are made of.
struct Reach {
  /// The functions, with their functors, helpers and macros. They are in an order that compiles.
  std::vector<const Definition *> own;
  /// The names that those take from the library's general headers, and those headers.
  std::set<std::pair<std::string, std::string>> borrowed;

  bool mentions(llvm::function_ref<bool(StringRef)> test) const;
  /// Those of `own` that have this name.
  std::vector<const Definition *> named(StringRef name) const;
};

class Library {
public:
  Library(const Tree &tree, const DeclarationIndex &declared);

  /// The folder that holds ATen/, with its slash.
  const std::string root;

  /// Whether `file` is under THC/ or THCUNN/.
  bool holds(const SourceFile &file) const;
  /// The few files that may name a generated wrapper.
  ArrayRef<const SourceFile *> callers() const { return callerFiles.getArrayRef(); }
  /// Where the tree already has `name`, which starts with "cuda_" as native functions' names do.
  std::optional<Location> nativeNameUse(StringRef name) const;
  /// "THC/THCNumerics.cuh".
  static StringRef includeName(const SourceFile &file);

  const Items &items(const SourceFile &file) const { return byFile.at(&file); }
  ArrayRef<const Definition *> named(StringRef name) const;
  /// Those of that name that are compiled together with `user`. THC's functions are seen
  /// everywhere.
  std::vector<const Definition *> seenFrom(const SourceFile &user, StringRef name) const;
  /// Where the name of `definition` stands for it, anywhere in the tree.
  std::vector<Location> usesOf(const Definition &definition) const;

  /// Follows `roots` through the library, but not into the names that `stopsAt`.
  Reach reach(ArrayRef<std::string> roots, llvm::function_ref<bool(StringRef)> stopsAt) const;

private:
  /// Whether a build inside the tree generated `file`, or installed it there.
  bool isBuildOutput(const SourceFile &file) const;
  void indexUses(const SourceFile &file);
  bool sees(const SourceFile &user, const Definition &definition) const;

  const Tree &tree;
  std::map<const SourceFile *, Items> byFile;
  llvm::StringMap<std::vector<const Definition *>> byName;
  llvm::StringMap<std::vector<Location>> uses;
  llvm::SetVector<const SourceFile *> callerFiles;
  llvm::StringMap<Location> nativeNames;
  mutable std::map<const SourceFile *, llvm::SetVector<const SourceFile *>> companions;
};

/// Whether `name` is that of a function which is defined once for each dtype.
inline bool isGenericFunction(StringRef name) { return name.ends_with(")"); }

} // namespace thcm::cwrap
