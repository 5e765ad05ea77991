#include "matchers/core/Outline.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/Rows.h"
#include "matchers/tensor/Uses.h"

namespace thcm::tensor {
namespace {

bool isWritten(const SourceFile &file, size_t last) {
  StringRef next = file.spelling(last + 1);
  return next == "++" || next == "--" ||
         (next.ends_with("=") && !llvm::is_contained({"==", "!=", "<=", ">="}, next));
}

/// Its element type is the one that it has wherever the code is compiled, or a generic file's.
Kind commonKind(const SourceFile &file, ArrayRef<FieldUse> instances) {
  Kind kind = kindOf(instances.front().type).value_or(Kind());
  if (instances.size() > 1)
    kind.element = file.isGeneric() ? "real" : "";
  return kind;
}

Finding port(api::Porter &porter, const SourceFile &file, size_t member, Kind kind) {
  Finding finding{.file = file.path, .range = file.span(member - 1, member), .group = TreeWide};
  StringRef field = file.spelling(member);
  std::optional<size_t> subscript =
      file.is(member + 1, tok::l_square) ? closing(file, member + 1) : std::nullopt;
  if (field != "data" && isWritten(file, subscript.value_or(member)))
    return finding.manual("ATen's " + field + " cannot be written; use as_strided_ or set_");

  std::vector<Range> operands = {operandEndingAt(file, member - 2)};
  size_t last = member;
  if (subscript && field != "data") {
    operands.push_back(file.span(member + 2, *subscript - 1));
    last = *subscript;
  }
  bool isUntyped = field == "data" && kind.element.empty();
  api::Use use =
      withKind({.symbol = symbolOf(kind, "->" + field + (isUntyped ? "-of-any-dtype" : "")),
                .file = &file,
                .name = file.tokens[member],
                .whole = {operands.front().begin, file.tokens[last].end},
                .args = operands},
               kind);
  if (!porter.port(finding, use))
    finding.manual("an at::Tensor has no " + field + "; do without it");
  return finding;
}

void propose(RuleContext &context) {
  // Code that reads these fields is from when they were there, whatever else its tree shows.
  api::Porter porter(context, api::Era());
  for (const Location &where : context.facts().places<FieldUse>()) {
    const SourceFile &file = context.tree().file(where.file);
    size_t member = file.tokenAt(where.offset);
    if (context.covers(file) && !context.isEdited(where) && file.is(member - 1, tok::arrow))
      context.report(
          port(porter, file, member, commonKind(file, context.facts().at<FieldUse>(where))));
  }
}

} // namespace

static Rule fieldRule() {
  return {.name = "tensor/field",
          .phase = Phase::Uses,
          .summary = "Ports the reads of the fields that TH's tensor structs had until 2018.",
          .why = "An empty tensor had no dimensions, and ATen's has some. aten_compat::dims counts "
                 "as TH did. A new tensor still has a null storage.",
          .before = "if (input->nDimension == 4) rows = input->size[2];",
          .after = "if (aten_compat::dims(input) == 4) rows = input.size(2);",
          .limits = "A write to a field is reported. A size past the last dimension now throws.",
          .propose = propose};
}

static const Registration Rules{fieldRule};

} // namespace thcm::tensor
