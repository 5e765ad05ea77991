#include "matchers/api/Rename.h"
#include "matchers/core/Rule.h"

namespace thcm::aten {
namespace {

/// glog, Abseil and doctest have a CHECK_EQ of their own.
bool usesOtherChecks(const Tree &tree, const SourceFile &file) {
  return llvm::any_of(tree.companions(file), [](const SourceFile *companion) {
    return llvm::any_of(companion->includes, [](const Include &include) {
      return include.header.starts_with("glog/") || include.header.starts_with("absl/log/") ||
             include.header.contains("doctest");
    });
  });
}

bool refineCheck(const RuleContext &context, const Mention &name, Finding &) {
  return name.name.starts_with("AT_") || !usesOtherChecks(context.tree(), *name.file);
}

/// get_generator_or_default took a pointer, and now takes an optional.
bool refineGenerator(const RuleContext &context, const Mention &name, Finding &finding) {
  const SourceFile &file = *name.file;
  size_t callee = qualifierStart(file, name.first) - 2, argument = name.last + 3;
  if (file.spelling(callee) == "get_generator_or_default" && file.spelling(argument) == "nullptr")
    finding.replace(file.tokens[argument], context.baseline().torch < 202 ? "{}" : "std::nullopt");
  return true;
}

/// torch::jit still has a RegisterOperators, which takes a list of its own Operators.
bool refineMoved(const RuleContext &context, const Mention &name, Finding &finding) {
  const SourceFile &file = *name.file;
  if (name.name == "RegisterOperators") {
    if (finding.edits.empty() || file.spelling(name.first - 2) != "jit" ||
        llvm::any_of(file.tokens, [&](const Token &token) {
          return file.slice(token) == "Operator" || file.slice(token) == "OperatorGenerator";
        }))
      return false;
    finding.edits.front().range = file.span(qualifierStart(file, name.first), name.last);
  }
  return refineRemoved(context, name, finding);
}

} // namespace

static Rule checkRule() {
  return withRenames(
      {.name = "aten/check",
       .summary = "Ports AT_CHECK, CHECK_EQ and their kin to their TORCH_ names.",
       .why = "PyTorch removed the old names. The arguments are the same.",
       .before = "AT_CHECK(input.is_cuda(), \"input must be on the GPU\");",
       .after = "TORCH_CHECK(input.is_cuda(), \"input must be on the GPU\");",
       .limits = "A macro that the tree defines, or takes from glog, is left alone."},
      refineCheck);
}

static Rule generatorRule() {
  return withRenames({.name = "aten/generator",
                      .summary = "Ports the random generators' old headers and class names.",
                      .why = "The classes gained the suffix Impl, and the CUDA header moved.",
                      .before = "#include <ATen/CUDAGeneratorImpl.h>",
                      .after = "#include <ATen/cuda/CUDAGeneratorImpl.h>",
                      .limits = "THC's own generator, THCRandom_*, is reported."},
                     refineGenerator);
}

static Rule movedRule() {
  return withRenames(
      {.name = "aten/moved",
       .summary = "Ports the names and headers that PyTorch has moved, renamed or removed.",
       .why = "Each has a counterpart that does the same.",
       .before = "static auto registry = torch::jit::RegisterOperators(\"lab::scale\", &scale);",
       .after = "static auto registry = torch::RegisterOperators(\"lab::scale\", &scale);",
       .limits = "A name is ported only where Clang finds no declaration of it, so `scan --quick` "
                 "shows just the headers. Code for other versions, under a test of one, stays."},
      refineMoved);
}

static const Registration Rules{checkRule, generatorRule, movedRule};

} // namespace thcm::aten
