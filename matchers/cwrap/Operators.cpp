#include "matchers/cwrap/Operators.h"

#include "matchers/cwrap/Body.h"
#include "matchers/pointwise/ApplyFacts.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace thcm::cwrap {
namespace {

StringRef withoutPrefix(StringRef wrapper) {
  std::ignore = wrapper.consume_front("_thnn_") || wrapper.consume_front("_th_");
  return wrapper;
}

/// In-place blocks end in `_`, and those of Python's operators also start with `i`.
std::string operatorName(StringRef block, const std::set<StringRef> &all) {
  StringRef name = withoutPrefix(block).trim('_');
  bool isAugmented = block.ends_with("_") && name.starts_with("i") && all.contains(name.substr(1));
  return name.substr(isAugmented).str();
}

Reach reachOf(const Operator &op, const Library &library) {
  std::vector<std::string> roots;
  roots.reserve(op.options.size());
  for (const Option &option : op.options)
    roots.push_back(option.function);
  // The runtime's equal needs none of the reductions and temporaries that THC's called.
  return library.reach(roots, [&](StringRef name) {
    return isVocabulary(name) ||
           (op.name == "equal" && isGenericFunction(name) && !name.contains("(equal"));
  });
}

std::optional<Operator> findCopy(const Library &library) {
  Operator copy{.name = "copy"};
  copy.reach = library.reach({"THCTensor_(copy)"}, [](StringRef name) {
    return isVocabulary(name) || name.starts_with("THCTensor_");
  });
  for (const Definition *one : copy.reach.own)
    if (one->kind == Definition::Function && !one->item->file->isGeneric() &&
        one->parameters.size() == 3 && one->mentions(pointwise::isApplyName))
      copy.copier = one;
  return copy.copier ? std::optional(copy) : std::nullopt;
}

} // namespace

std::string Operator::stem() const {
  return llvm::convertToCamelFromSnakeCase(name, /*capitalizeFirst=*/true) + "Op";
}

Framework::Framework(const Tree &tree, const DeclarationIndex &declared)
    : tree(tree), declared(declared), library(tree, declared),
      declarations(readDeclarations(tree, library)) {
  std::set<StringRef> names;
  for (const Block &block : declarations.blocks)
    names.insert(withoutPrefix(block.name).trim('_'));
  std::map<std::string, Operator> byName;
  for (const Block &block : declarations.blocks) {
    Operator &op = byName[operatorName(block.name, names)];
    op.blocks.push_back(&block);
    llvm::append_range(op.options, block.options);
  }
  if (std::optional<Operator> copy = findCopy(library); copy && !byName.contains("copy"))
    operators.push_back(std::move(*copy));
  for (auto &[name, op] : byName) {
    op.name = name;
    op.reach = reachOf(op, library);
    operators.push_back(std::move(op));
  }
  std::ranges::sort(operators, {}, [](const Operator &op) { return op.stem() + "."; });
}

bool Framework::isIn(const Tree &tree) {
  return llvm::any_of(tree.files(), [](auto &file) { return file.language == Language::Cwrap; });
}

const Operator *Framework::find(StringRef name) const {
  StringRef bare = withoutPrefix(name).trim('_');
  auto found = llvm::find_if(operators, [&](const Operator &op) {
    return op.name == bare || llvm::any_of(op.blocks, [&](const Block *block) {
             return withoutPrefix(block->name).trim('_') == bare;
           });
  });
  return found == operators.end() ? nullptr : &*found;
}

std::string Framework::pathFor(const Operator &op, StringRef extension) const {
  return library.root + "ATen/native/cuda/" + op.stem() + extension.str();
}

const build::Script &Framework::scriptOf(const SourceFile &cmake) const {
  auto [script, isNew] = scripts.try_emplace(&cmake);
  if (isNew)
    script->second = build::readCMake(tree, cmake);
  return script->second;
}

bool Framework::has(StringRef word) const {
  auto [entry, isNew] = words.try_emplace(word);
  if (isNew)
    entry->second = llvm::any_of(tree.files(), [&](const SourceFile &file) {
      return !Tree::isBundled(file) && StringRef(file.text).contains(word);
    });
  return entry->second;
}

Finding findingAt(const Block &block) {
  return {.file = block.file->path, .range = block.nameRange()};
}

Finding findingFor(const Operator &op) {
  if (op.copier)
    return {.file = op.copier->code->path, .range = op.copier->code->tokens[op.copier->nameToken]};
  return findingAt(**llvm::find_if(op.blocks, [](auto *block) { return !block->options.empty(); }));
}

std::string nativeName(StringRef wrapper) { return "cuda_" + withoutPrefix(wrapper).str(); }

std::string kindOfWork(const Operator &op) {
  // The first sign that shows decides. Each is part of a file's or a function's name, or of a word
  // in the functions themselves.
  static constexpr std::pair<StringRef, StringRef> Signs[] = {
      {"Magma", "LAPACK"},
      {"Convolution", "a convolution"},
      {"Blas", "BLAS"},
      {"Random", "random sampling"},
      {"curand", "random sampling"},
      {"Sort", "a sort"},
      {"TopK", "a sort"},
      {"TensorMode", "a sort"},
      {"Scan", "a scan"},
      {"Criterion", "a loss with a reduction"},
      {"Reduce", "a reduction"},
      {"sumall", "a reduction"},
      {"Index", "indexing"},
      {"Scatter", "indexing"},
      {"maskedSelect", "indexing"},
      {"maskedCopy", "indexing"},
      {"nonzero", "indexing"},
      {"newNarrow", "work along a dimension"},
      {"setStorage", "a change of storage"},
      {"<<<", "a kernel of its own"}};
  for (auto [sign, kind] : Signs)
    for (const Option &option : op.options)
      for (const Definition *function : op.reach.named(option.function))
        if (llvm::sys::path::stem(function->item->file->path).contains(sign) ||
            function->mentions([&](StringRef word) { return word.starts_with(sign); }))
          return kind.str();
  return StringRef(op.name).starts_with("conv") ? "a convolution" : "";
}

} // namespace thcm::cwrap
