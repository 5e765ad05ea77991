#include "matchers/api/Era.h"

#include "matchers/core/Place.h"

namespace thcm::api {
namespace {

constexpr unsigned Torch7 = 201709, PyTorch1 = 201809;

struct Sign {
  /// Consecutive tokens, separated by spaces.
  StringRef tokens;
  unsigned month;
  Period possible;
  StringRef meaning;
};

constexpr StringRef Field = "reads a field that TH's tensors lost in 2018",
                    Function = "calls a function that TH gained in 2018";

// The first that the tree has decides.
constexpr Sign Signs[] = {
    {"-> nDimension", Torch7, {201501, 201805}, Field},
    {"-> size [", Torch7, {201501, 201805}, Field},
    {"-> stride [", Torch7, {201501, 201805}, Field},
    {"nDimensionLegacyAll", PyTorch1, {201808}, Function},
    {"nDimensionLegacyNoScalars", PyTorch1, {201808}, Function},
    {"unsafeGetTensorImpl", PyTorch1, {201808}, "passes an at::Tensor to TH"},
    {"extern THCState",
     Torch7,
     {201501, 201807},
     "takes the state from a symbol that went in 2018"},
};

std::optional<unsigned> find(const SourceFile &file, StringRef tokens) {
  llvm::SmallVector<StringRef> words;
  tokens.split(words, ' ');
  // A function's name may have its type's before it.
  auto matches = [&](size_t token, StringRef word) {
    StringRef spelling = file.spelling(token);
    return spelling.consume_back(word) && (spelling.empty() || spelling.ends_with("Tensor_"));
  };
  for (size_t i = 0; i < file.tokens.size(); ++i)
    if (llvm::all_of(llvm::enumerate(words),
                     [&](auto word) { return matches(i + word.index(), word.value()); }))
      return file.tokens[i].begin;
  return std::nullopt;
}

const SourceFile *firstWith(const Tree &tree, StringRef text, bool isPython) {
  for (const SourceFile &file : tree.files())
    if ((isPython ? file.language == Language::Python : file.isCode()) && !Tree::isBundled(file) &&
        StringRef(file.text).contains(text))
      return &file;
  return nullptr;
}

Era infer(const Tree &tree, llvm::function_ref<bool(const SourceFile &)> counts,
          const SourceFile *ffi, bool usesAten) {
  if (firstWith(tree, "THCudaTensor_", false) && !firstWith(tree, "THCState", false))
    return {201409, {0, 201412}, "it calls THC with no THCState, which came in January 2015"};
  Era era;
  for (const Sign &sign : Signs)
    for (const SourceFile &file : tree.files())
      if (auto offset =
              era.evidence.empty() && counts(file) ? find(file, sign.tokens) : std::nullopt)
        era = {sign.month, sign.possible, placeOf(file, *offset) + " " + sign.meaning.str()};
  if (ffi)
    return {Torch7,
            {201609, std::min(era.possible.until, 201807U)},
            ffi->path + " uses torch.utils.ffi, which went in 2018"};
  // Extensions could include ATen from PyTorch 0.4.0 on.
  return era.evidence.empty() && usesAten ? Era{PyTorch1, {201804}} : era;
}

} // namespace

Era eraOf(const RuleContext &context) {
  return eraOf(context.tree(), context.era(),
               [&](const SourceFile &file) { return context.covers(file); });
}

Era eraOf(const Tree &tree, std::optional<unsigned> year,
          llvm::function_ref<bool(const SourceFile &)> counts) {
  const SourceFile *ffi = firstWith(tree, "torch.utils.ffi", true);
  const bool usesAten = llvm::any_of(tree.units(), std::mem_fn(&Unit::usesTorch));
  const unsigned given = year.value_or(0) * 100 + 9;
  Era era = year ? Era{given, {given, given}, "--era says so"} : infer(tree, counts, ffi, usesAten);
  era.isPyTorch = ffi || usesAten || era.possible.since >= 201801;
  return era;
}

} // namespace thcm::api
