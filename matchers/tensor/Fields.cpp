#include "matchers/core/Outline.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/Names.h"
#include "matchers/tensor/Uses.h"

namespace thcm::tensor {
namespace {

bool isWritten(const SourceFile &file, size_t last) {
  StringRef next = file.spelling(last + 1);
  return next == "++" || next == "--" ||
         (next.ends_with("=") && !llvm::is_contained({"==", "!=", "<=", ">="}, next));
}

/// The element type, if it is the same wherever the code is compiled, or is a generic file's.
StringRef elementOf(const SourceFile &file, ArrayRef<FieldUse> instances) {
  if (instances.size() == 1)
    return kindOf(instances.front().type)->element;
  return file.isGeneric() ? "real" : "";
}

Finding port(const SourceFile &file, size_t member, ArrayRef<FieldUse> instances) {
  Range access = file.span(member - 1, member);
  Finding finding{.file = file.path, .range = access, .group = TreeWide};
  StringRef field = file.spelling(member);
  bool isStorage = kindOf(instances.front().type)->isStorage;
  std::optional<size_t> index =
      file.is(member + 1, tok::l_square) ? closing(file, member + 1) : std::nullopt;
  auto method = [&](const llvm::Twine &call) {
    finding.replace(access, "." + call);
    return finding.exact("now Tensor::" + call);
  };
  auto helper = [&](StringRef function) {
    finding.wrap(operandEndingAt(file, member - 2), function + "(", ")");
    finding.remove(access);
    finding.need(Helpers);
    return finding.exact("now " + function);
  };

  if (field == "data") {
    StringRef element = elementOf(file, instances);
    return element.empty() ? helper("aten_compat::data_of") : method("data_ptr<" + element + ">()");
  }
  if (isWritten(file, index.value_or(member)))
    return finding.manual("ATen's " + field + " cannot be written; use as_strided_ or set_");
  if (field == "size" && isStorage)
    return method("numel()");
  if (field == "size" || field == "stride") {
    if (!index)
      return method(field + "s().data()");
    finding.replace(file.span(member - 1, member + 1), "." + field + "(");
    finding.replace(file.tokens[*index], ")");
    return finding.exact("now Tensor::" + field);
  }
  if (field == "nDimension")
    return isComparedWithTwoOrMore(file, operandEndingAt(file, member))
               ? method("dim()")
               : helper("aten_compat::dims");
  if (field == "storageOffset")
    return method("storage_offset()");
  if (field == "storage")
    return helper("aten_compat::storage_of");
  return finding.manual("an at::Tensor has no " + field + "; do without it");
}

void propose(RuleContext &context) {
  for (const Location &where : context.facts().places<FieldUse>()) {
    const SourceFile &file = context.tree().file(where.file);
    size_t member = file.tokenAt(where.offset);
    if (context.covers(file) && !context.isEdited(where) && file.is(member - 1, tok::arrow))
      context.report(port(file, member, context.facts().at<FieldUse>(where)));
  }
}

} // namespace

static Rule fieldRule() {
  return {.name = "tensor/field",
          .phase = Phase::Uses,
          .summary = "Ports the reads of the fields that TH's tensor structs had until 2018.",
          .why = "An empty tensor had no dimensions, and ATen's has one. aten_compat::dims counts "
                 "as TH did, and is used wherever the difference could show.",
          .before = "if (input->nDimension == 4) rows = input->size[2];",
          .after = "if (input.dim() == 4) rows = input.size(2);",
          .limits = "A write to a field is reported. A size past the last dimension now throws.",
          .propose = propose};
}

static const Registration Rules{fieldRule};

} // namespace thcm::tensor
