#include "matchers/core/Declarations.h"
#include "matchers/core/Rule.h"

namespace thcm::aten {
namespace {

bool takesMask(StringRef name) {
  name.consume_back("out");
  name.consume_back("_");
  return name == "masked_fill" || name == "masked_scatter" || name == "masked_select";
}

size_t maskIndex(const Mention &name) {
  if (isAccessed(*name.file, name.first))
    return 0;
  return StringRef(name.name).ends_with("_out") ? 2 : 1;
}

/// Whether the function's last assignment to the variable, before `use`, names the dtype of bytes.
/// This reads tokens, as PyTorch 0.4's factories leave such a variable with no type in the AST. A
/// wrong yes is harmless: bools convert to themselves.
bool wasMadeAsBytes(const DeclarationIndex &outline, const SourceFile &file, size_t use) {
  const Declared *function = outline.around(file, use);
  if (!function)
    return false;
  size_t token = use;
  while (token > function->first &&
         !(file.spelling(token) == file.spelling(use) && file.is(token + 1, tok::equal)))
    --token;
  if (token <= function->first)
    return false;
  for (; token < use && !file.is(token, tok::semi); ++token)
    if (llvm::is_contained({"kByte", "kUInt8", "Byte"}, file.spelling(token)))
      return true;
  return false;
}

void propose(RuleContext &context) {
  const DeclarationIndex &outline = context.declarations();
  for (const Mention &name : context.mentions()) {
    const SourceFile &file = *name.file;
    context.dismiss(file, name.range());
    std::optional<Call> call = callOf(name);
    if (!call || call->args.size() <= maskIndex(name))
      continue;
    Range mask = call->args[maskIndex(name)];
    size_t variable = file.tokenAt(mask.begin);
    if (file.tokens[variable].end != mask.end || !wasMadeAsBytes(outline, file, variable))
      continue;
    Finding finding{.file = file.path, .range = mask, .isNeededToRun = true};
    finding.insert(mask.end, ".to(at::kBool)");
    context.report(finding.exact("the mask is now given as bools"));
  }
}

} // namespace

static Rule maskRule() {
  return {.name = "aten/byte-mask",
          .summary = "Gives masked_fill, masked_select and masked_scatter a mask of bools.",
          .why = "Masks were bytes before PyTorch 1.2. Such a call still compiles, and throws when "
                 "it runs. The variable keeps its dtype, which its other uses may depend on.",
          .before = "auto mask = at::zeros({n}, at::kByte);\n"
                    "x.masked_fill_(mask, 0);",
          .after = "auto mask = at::zeros({n}, at::kByte);\n"
                   "x.masked_fill_(mask.to(at::kBool), 0);",
          .limits =
              "The mask must be a variable whose last assignment names the dtype. One that comes "
              "from Python or from another function is not seen.",
          .handles = takesMask,
          .propose = propose};
}

static const Registration Rules{maskRule};

} // namespace thcm::aten
