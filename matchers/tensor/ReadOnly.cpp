#include "matchers/tensor/ReadOnly.h"

#include "matchers/core/Declarations.h"
#include "matchers/ffi/Module.h"

#include "llvm/ADT/StringSet.h"

namespace thcm::tensor {
namespace {

constexpr StringRef Queries[] = {"data",         "size",         "stride",   "nDimension",
                                 "dim",          "nElement",     "numel",    "isContiguous",
                                 "isSameSizeAs", "getDevice",    "checkGPU", "storageOffset",
                                 "newClone",     "newContiguous"};

/// These only read each tensor after their first, which follows a CUDA tensor's state.
constexpr StringRef WritersOfFirst[] = {"resizeAs", "copy",  "add",  "sub",  "mul",
                                        "div",      "cadd",  "csub", "cmul", "cdiv",
                                        "addcmul",  "addmm", "addmv"};

/// The tokens that are a whole argument which one of those only reads.
std::set<Location> queriedIn(ArrayRef<Name> names) {
  std::set<Location> queried;
  for (const Name &name : names)
    if (const std::optional<Call> call = callOf(name))
      for (auto [index, argument] : llvm::enumerate(call->args))
        if (argument == name.file->tokens[name.file->tokenAt(argument.begin)] &&
            (llvm::is_contained(Queries, name.operation) ||
             (llvm::is_contained(WritersOfFirst, name.operation) &&
              index > (name.kind.isCuda ? 1 : 0))))
          queried.insert({name.file->path, argument.begin});
  return queried;
}

bool isOnlyRead(const RuleContext &context, const Declared &function,
                const Declared::Parameter &parameter, const std::set<Location> &queried) {
  const SourceFile &file = *function.file;
  // A macro may use the parameter by its name.
  if (!parameter.name || !function.body ||
      context.tree().isNamedInMacro(file.spelling(*parameter.name)))
    return false;
  for (size_t i = *function.body; i < function.last; ++i) {
    const bool isShape = file.is(i + 1, tok::arrow) && !file.is(i - 1, tok::amp) &&
                         llvm::is_contained({"size", "stride", "nDimension"}, file.spelling(i + 2));
    if (file.spelling(i) == file.spelling(*parameter.name) && !isShape &&
        !queried.contains(file.at(i)))
      return false;
  }
  return true;
}

/// Every declaration of each function that a module binds, and that no code names otherwise.
llvm::StringMap<std::vector<const Declared *>> boundFunctions(const RuleContext &context) {
  llvm::StringMap<std::vector<const Declared *>> bound;
  for (const ffi::Module &module : ffi::portableModules(context))
    for (const SourceFile *header : module.headers)
      for (const Declared *function : context.declarations().functions(*header))
        bound.try_emplace(function->name);
  for (const SourceFile &file : context.tree().files()) {
    if (bound.empty() || !file.isCode())
      continue;
    std::set<size_t> declared;
    for (const Declared *function : context.declarations().functions(file))
      if (auto found = bound.find(function->name); found != bound.end() && !file.isGeneric() &&
                                                   !function->isFromMacro &&
                                                   !context.isHeld(file.at(function->nameFirst))) {
        found->second.push_back(function);
        declared.insert(function->nameFirst);
      }
    for (size_t i = 0; i < file.tokens.size(); ++i)
      if (file.is(i, tok::raw_identifier) && !declared.contains(i))
        bound.erase(file.spelling(i));
  }
  return bound;
}

} // namespace

std::set<Location> readOnlyParameters(const RuleContext &context, ArrayRef<Name> names) {
  const auto bound = boundFunctions(context);
  if (bound.empty())
    return {};
  const std::set<Location> queried = queriedIn(names);
  std::set<Location> types, found;
  for (const Name &name : names)
    if (name.operation.empty() && !name.kind.isStorage)
      types.insert(name.where());

  for (const auto &entry : bound) {
    const std::vector<const Declared *> &all = entry.second;
    if (llvm::none_of(all, std::mem_fn(&Declared::isDefinition)) ||
        !llvm::all_equal(llvm::map_range(all, [](auto *one) { return one->takes.size(); })))
      continue;
    for (size_t index = 0; index < all.front()->takes.size(); ++index) {
      auto suits = [&](const Declared *function) {
        const Declared::Parameter &parameter = function->takes[index];
        const SourceFile &file = *function->file;
        return types.contains(file.at(parameter.first)) &&
               file.is(parameter.first + 1, tok::star) &&
               parameter.last == parameter.first + (parameter.name ? 2 : 1) &&
               (!function->isDefinition || isOnlyRead(context, *function, parameter, queried));
      };
      if (llvm::all_of(all, suits))
        for (const Declared *function : all)
          found.insert(function->file->at(function->takes[index].first));
    }
  }
  return found;
}

} // namespace thcm::tensor
