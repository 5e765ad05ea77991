// The Python modules that a tree builds against PyTorch. Each moves to the stable ABI whole.
#pragma once

#include "matchers/build/Script.h"

namespace thcm::stable {

/// At the call that builds it, once it is to move. The rules edit the files of these alone.
struct Module {
  static constexpr StringRef Kind = "stable/module";

  /// As Python imports it.
  std::string name;
  std::string script;
  build::Target target;
  /// What is compiled, and all that it includes but for the headers that have a stable twin.
  std::vector<std::string> sources, files;
  /// Whether nothing that stays on ATen is built by its call, and by its script.
  bool ownsCall = true, ownsScript = true;

  Location where() const { return {script, target.range.begin}; }
  bool has(StringRef path) const { return llvm::is_contained(files, path); }
  void fields(auto &visit) { visit(name, script, target, sources, files, ownsCall, ownsScript); }
};

/// Whether `header` is PyTorch's or pybind11's, and no part of the stable ABI.
bool isUnstableHeader(StringRef header);
bool includesUnstable(const Tree &tree, const SourceFile &file);
/// The bundled header that takes the place of a copy of another. Empty if there is none.
StringRef twinOf(const SourceFile &file);
/// Whether `file` is a copy of ATen helpers, of which a stable module gets a ported copy.
bool isHelper(const SourceFile &file);

/// Those that include an unstable header.
std::vector<Module> modulesOf(const Tree &tree, const Facts &facts);
/// Those of setup scripts come before those of JIT calls.
std::vector<Module> movingModules(const Facts &facts);
/// The files of those, in order.
std::vector<const SourceFile *> movingFiles(const RuleContext &context);

/// Where several modules have the same bindings, this macro gives each a namespace of its own.
constexpr StringRef NamespaceMacro = "TORCH_OPS_NAMESPACE";
/// The letters and digits of `text`, with one underscore for each gap.
std::string identifierFor(StringRef text);

} // namespace thcm::stable
