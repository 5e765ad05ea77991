#include "matchers/tensor/Era.h"

#include "matchers/core/Place.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/Names.h"

namespace thcm::tensor {
namespace {

struct Sign {
  unsigned year;
  /// Consecutive tokens, separated by spaces.
  StringRef tokens;
  StringRef meaning;
};

// The first that the tree has decides.
constexpr Sign Signs[] = {
    {2017, "-> nDimension", "reads a field that TH's tensors lost in 2018"},
    {2017, "-> size [", "reads a field that TH's tensors lost in 2018"},
    {2017, "-> stride [", "reads a field that TH's tensors lost in 2018"},
    {2018, "( nDimensionLegacyAll )", "calls a function that TH gained in 2018"},
    {2018, "( nDimensionLegacyNoScalars )", "calls a function that TH gained in 2018"},
    {2018, "unsafeGetTensorImpl", "passes an at::Tensor to TH"},
    {2017, "extern THCState", "takes the state from a symbol that went in 2018"},
};

std::optional<unsigned> find(const SourceFile &file, StringRef tokens) {
  llvm::SmallVector<StringRef> words;
  tokens.split(words, ' ');
  for (size_t i = 0; i < file.tokens.size(); ++i)
    if (llvm::all_of(llvm::enumerate(words),
                     [&](auto word) { return file.spelling(i + word.index()) == word.value(); }))
      return file.tokens[i].begin;
  return std::nullopt;
}

Era infer(const RuleContext &context) {
  const Tree &tree = context.tree();
  auto anyFile = [&](auto test) { return llvm::any_of(tree.files(), test); };
  auto has = [](StringRef text) {
    return [text](const SourceFile &file) { return StringRef(file.text).contains(text); };
  };
  if (anyFile(has("THCudaTensor_")) && !anyFile(has("THCState")))
    return {2014, "it calls THC with no THCState, which came in January 2015"};
  for (const SourceFile &file : tree.files())
    if (file.language == Language::Python && has("torch.utils.ffi")(file))
      return {2017, file.path + " uses torch.utils.ffi, which went in 2018"};
  for (const Sign &sign : Signs)
    for (const SourceFile &file : tree.files())
      if (auto offset = context.covers(file) ? find(file, sign.tokens) : std::nullopt)
        return {sign.year, placeOf(file, *offset) + " " + sign.meaning.str()};
  return {};
}

void report(RuleContext &context) {
  std::vector<Name> names = namesIn(context);
  auto first = llvm::find_if(names, [](const Name &name) {
    return !name.operation.empty() && name.operation != "checkGPU";
  });
  if (first == names.end())
    return;
  Era era = eraOf(context);
  unsigned offset = first->range().begin;
  Finding finding{.file = first->file->path, .range = {offset, offset}};
  if (era.isKnown())
    context.report(finding.exact("the tree is read as code of " + llvm::Twine(era.year) + ", as " +
                                 era.evidence));
}

} // namespace

Era eraOf(const RuleContext &context) {
  return context.era() ? Era{*context.era(), "--era says so"} : infer(context);
}

static Rule eraRule() {
  return {.name = "tensor/era",
          .phase = Phase::Declarations,
          .summary = "Says which year's TH the tree is taken to be written for, and why.",
          .why = "THC's functions took no state before 2015. Until 2018 operands paired by element "
                 "count, a shape ended at its first size of 0 or less, and an empty tensor had no "
                 "dimensions. --era YEAR overrides what is inferred.",
          .before = "THCudaTensor_cmul(state, y, y, x);",
          .after = "y.mul_(x.reshape_as(y)); // until 2017\ny.mul_(x);               // from 2018",
          .limits = "A tree has one era. With no sign of it, 2017 is taken, and each call that "
                    "depends on that is marked for review.",
          .propose = report};
}

static const Registration Rules{eraRule};

} // namespace thcm::tensor
