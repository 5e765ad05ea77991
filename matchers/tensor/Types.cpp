#include "matchers/core/Ast.h"
#include "matchers/core/Match.h"
#include "matchers/core/Outline.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/ReadOnly.h"

#include "clang/Basic/CharInfo.h"

namespace thcm::tensor {
namespace {

/// At the star of `auto *`, where that is a tensor.
struct DeducedTensor {
  static constexpr StringRef Kind = "tensor/deduced";
  void fields(auto &) {}
};

void observe(const ParsedUnit &unit, Facts &facts) {
  using namespace clang::ast_matchers;
  forEachMatch<clang::VarDecl>(unit, varDecl(), [&](const clang::VarDecl &variable) {
    const clang::TypeSourceInfo *written = variable.getTypeSourceInfo();
    if (!written || !isLegacyTensor(variable.getType()) ||
        !written->getType()->getContainedAutoType())
      return;
    if (auto pointer = written->getTypeLoc().getUnqualifiedLoc().getAs<clang::PointerTypeLoc>())
      if (std::optional<Location> star = unit.spelled(pointer.getStarLoc()))
        facts.add(*star, DeducedTensor{});
  });
}

void portDeduced(RuleContext &context) {
  for (const Location &star : context.facts().places<DeducedTensor>()) {
    const SourceFile &file = context.tree().file(star.file);
    size_t token = file.tokenAt(star.offset);
    if (!context.covers(file) || context.isEdited(star) || file.spelling(token - 1) != "auto")
      continue;
    size_t first = token - 1 - (file.spelling(token - 2) == "const");
    Finding finding{.file = file.path, .range = file.span(first, token), .group = TreeWide};
    finding.replace({finding.range.begin, file.tokens[token + 1].begin}, "auto ");
    context.report(finding.exact("now deduced as at::Tensor"));
  }
}

/// In `THCudaTensor *a, *b;` every name has a star of its own.
void removeLaterStars(Finding &finding, const SourceFile &file, size_t star) {
  int directive = file.tokens[star].directive;
  for (size_t i = star; i < file.tokens.size() && file.tokens[i].directive == directive; ++i) {
    StringRef word = file.spelling(i);
    if (word == ";" || word == ")" || word == ">" || (word == "{" && !file.is(i - 1, tok::equal)))
      return;
    if (word == "(" || word == "[" || word == "{")
      i = closing(file, i).value_or(file.tokens.size());
    else if (word == "," && file.is(i + 1, tok::star))
      finding.remove({file.tokens[i + 1].begin, file.tokens[i + 2].begin});
  }
}

Finding port(const Name &type, size_t star, bool isReference) {
  Finding finding = type.linkedFinding();
  const SourceFile &file = *type.file;
  // A const tensor could still be pointed elsewhere, which a const at::Tensor cannot.
  size_t first = type.first;
  while (file.spelling(first - 1) == "const" || file.spelling(first - 1) == "struct")
    --first;
  Range old = file.span(first, star);
  char next = file.text[old.end];
  // The `&` is spaced as the star was.
  if (isReference)
    finding.replace(old, "const at::Tensor" + file.slice({type.range().end, old.end - 1}) + "&");
  else
    finding.replace(old, clang::isAsciiIdentifierContinue(next) || next == '*' ? "at::Tensor "
                                                                               : "at::Tensor");
  removeLaterStars(finding, file, star);
  finding.need("ATen/core/Tensor.h");
  return finding.exact(type.kind.isStorage ? "now a flat at::Tensor" : "now at::Tensor");
}

void propose(RuleContext &context) {
  for (const Mention &alias : aliasDefinitions(context)) {
    Finding finding = alias.finding();
    finding.group = TreeWide;
    finding.remove(withOwnLines(*alias.file, alias.range()));
    // Code that stays still needs it.
    if (llvm::none_of(context.findings(), [](const Finding &earlier) { return earlier.isHeld; }))
      context.report(finding.exact("removed; every tensor type is now at::Tensor"));
  }
  const std::vector<Name> names = namesIn(context);
  const std::set<Location> readOnly = readOnlyParameters(context, names);
  for (const Name &name : names) {
    size_t star = name.last + 1 + (name.file->spelling(name.last + 1) == "const");
    if (name.operation.empty() && name.file->is(star, tok::star))
      context.report(port(name, star, readOnly.contains(name.where())));
  }
  portDeduced(context);
}

} // namespace

static Rule typeRule() {
  return {.name = "tensor/type",
          .phase = Phase::Statements,
          .makes = Change::Tensors,
          .summary = "Ports pointers to TH's tensors and storages to at::Tensor values.",
          .why = "Definitions, prototypes, locals and fields change together. A storage becomes a "
                 "flat tensor over the same memory. The tree's own aliases of these types go.",
          .before = "int scale(THCudaTensor *input, THCudaIntTensor *count);",
          .after = "int scale(at::Tensor input, at::Tensor count);",
          .limits = "A type that is named without its star, as in sizeof, is reported. A parameter "
                    "becomes a const reference only in a function that Python alone calls, and "
                    "that only reads it or takes its data.",
          .handles = [](StringRef name) { return kindOf(name).has_value(); },
          .observe = observe,
          .propose = propose};
}

static const Registration Rules{typeRule};

} // namespace thcm::tensor
