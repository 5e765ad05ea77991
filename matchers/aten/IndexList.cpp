#include "matchers/aten/NoOverload.h"
#include "matchers/core/Rule.h"

namespace thcm::aten {
namespace {

void propose(RuleContext &context) {
  for (const Location &place : context.facts().places<NoOverload>()) {
    const SourceFile &file = context.tree().file(place.file);
    size_t token = file.tokenAt(place.offset);
    while (file.is(token + 1, tok::coloncolon))
      token += 2;
    if (!context.covers(file) ||
        !llvm::is_contained({"index", "index_put", "index_put_"}, file.spelling(token)))
      continue;
    const Mention name = mentionAt(file, token);
    const std::optional<Call> call = callOf(name);
    const size_t list = isAccessed(file, name.first) ? 0 : 1;
    if (!call || list >= call->args.size() ||
        llvm::none_of(operandsAt(context.facts(), file, call->args[list]),
                      [](const Operand &operand) { return operand.type == "at::Tensor"; }))
      continue;
    Finding finding = name.finding();
    finding.isNeededToRun = true;
    finding.wrap(call->args[list], "{", "}");
    context.report(finding.exact("the index is now a list of one tensor"));
  }
}

} // namespace

static Rule indexListRule() {
  return {.name = "aten/index-list",
          .summary = "Puts braces around a single index tensor.",
          .why = "Until PyTorch 1.8 the indices were a TensorList, which one tensor converts to.",
          .before = "map.index_put_(order, values);",
          .after = "map.index_put_({order}, values);",
          .limits = "A std::vector of tensors is reported; pass a c10::List of optional ones.",
          .propose = propose};
}

static const Registration Rules{indexListRule};

} // namespace thcm::aten
