#include "tool/stable/Headers.h"

#include "matchers/stable/Modules.h"
#include "matchers/stable/Rows.h"
#include "tool/plan/Deletion.h"
#include "tool/plan/Released.h"
#include "tool/support/Files.h"

#include "clang/Format/Format.h"
#include "llvm/Support/Path.h"

namespace thcm {
namespace {

namespace path = llvm::sys::path;

constexpr StringRef
    Opening =
        R"(// ATen's operators, called through the dispatcher of the stable ABI. aten.h includes this.
#pragma once

namespace aten {

)",
    Closing = "} // namespace aten\n";

std::string formatted(StringRef code) {
  clang::format::FormatStyle style = clang::format::getLLVMStyle();
  style.ColumnLimit = LineLimit;
  style.BreakStringLiterals = false;
  const clang::tooling::Range all(0, code.size());
  return llvm::cantFail(
      clang::tooling::applyAllReplacements(code, clang::format::reformat(style, code, all)));
}

/// A method and a function may give the same wrapper, but for a default.
std::string signatureOf(StringRef wrapper) {
  std::string signature;
  for (StringRef part : llvm::split(wrapper.split(") {").first, ','))
    for (char c : part.split('=').first)
      if (!llvm::isSpace(c))
        signature += c;
  return signature;
}

/// Adds the wrappers that the moving modules call to the header in `folder`.
std::optional<Edit> dispatched(const Tree &tree, StringRef folder, const Facts &facts) {
  const std::string name = joinPath(folder, "dispatched.h");
  const SourceFile *earlier = tree.find(name);
  std::map<std::string, std::string> wrappers;
  const std::vector<stable::Module> modules = stable::movingModules(facts);
  for (const Location &place : facts.places<stable::Use>())
    for (const stable::Use &use : facts.at<stable::Use>(place))
      if (!use.wrapper.empty() &&
          llvm::any_of(modules, [&](auto &one) { return one.has(place.file); }))
        if (std::string &kept = wrappers[signatureOf(use.wrapper)];
            kept.size() < use.wrapper.size())
          kept = use.wrapper;
  for (StringRef paragraph : llvm::split(earlier ? StringRef(earlier->text) : "", "inline "))
    wrappers.erase(signatureOf(("inline " + paragraph).str()));
  std::string text;
  for (const std::string &wrapper : llvm::make_second_range(wrappers))
    text += formatted(wrapper) + "\n";
  if (text.empty())
    return std::nullopt;
  if (!earlier)
    return Edit{name, {}, (Opening + text + Closing).str()};
  const auto end =
      static_cast<unsigned>(std::min(earlier->text.rfind(Closing.rtrim()), earlier->text.size()));
  return Edit{name, {end, end}, text};
}

llvm::DenseSet<StringRef> includedCopies(const Tree &tree) {
  llvm::DenseSet<StringRef> paths;
  for (const SourceFile &file : tree.files())
    if (file.isCode() && !Tree::isBundled(file))
      for (const SourceFile *included : tree.unitFor(file).files)
        if (Tree::isBundled(*included))
          paths.insert(included->path);
  return paths;
}

void copyHelpers(const Tree &tree, const Facts &facts, Plan &plan) {
  const StringRef subfolder = path::filename(stable::Folder.drop_back());
  std::map<std::string, std::string> copies;
  for (const stable::Module &module : stable::movingModules(facts))
    for (const std::string &name : module.files)
      if (stable::isHelper(tree.file(name)))
        copies[name] = plan.contains(name) ? plan.at(name).after : tree.file(name).text;
  for (auto &[name, text] : copies) {
    plan.erase(name);
    const std::string prefix = ("#include \"" + subfolder + "/").str();
    for (size_t at; (at = text.find(prefix)) != std::string::npos;)
      text.replace(at, prefix.size(), "#include \"");
    const std::string copy =
        joinPath(joinPath(path::parent_path(name), subfolder), path::filename(name));
    if (!tree.find(copy))
      plan[copy] = changeOf(nullptr, {{copy, {}, unsealed(text).str()}});
  }
}

} // namespace

Plan planWithHeaders(const Tree &tree, ArrayRef<Finding> findings, const Facts &facts) {
  Plan plan = planFor(tree, findings);
  const Tree first = applied(tree, plan);
  for (const SourceFile &file : first.files())
    if (file.path.ends_with(stable::MainHeader))
      if (std::optional<Edit> edit = dispatched(tree, path::parent_path(file.path), facts)) {
        std::vector<Finding> all = findings;
        all.push_back({.edits = {*edit}});
        plan = planFor(tree, all);
      }
  copyHelpers(tree, facts, plan);
  const Tree after = applied(tree, plan);
  const llvm::DenseSet<StringRef> still = includedCopies(after);
  for (StringRef name : includedCopies(tree))
    if (!still.contains(name))
      plan[name.str()] = deletionOf(tree.file(name));
  std::erase_if(plan, [&](const auto &entry) {
    const SourceFile *added = entry.second.before ? nullptr : after.find(entry.first);
    return added && Tree::isBundled(*added) && !still.contains(added->path);
  });
  return plan;
}

} // namespace thcm
