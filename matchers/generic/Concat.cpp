#include "matchers/core/Calls.h"
#include "matchers/core/Rule.h"

namespace thcm::generic {
namespace {

Finding port(const Mention &name, const Call &call, bool isAnyFileLeft) {
  Finding finding = name.finding();
  if (isAnyFileLeft &&
      llvm::any_of(call.args, [&](Range arg) { return call.file->slice(arg).ends_with("Real"); }))
    return finding.manual("a file that stays generic pastes its dtype into names with this; port "
                          "that file, and run again");
  finding.replace(name.range(), "C10_CONCATENATE");
  for (size_t i = 1; i + 1 < call.args.size(); ++i)
    finding.wrap({call.args[i].begin, call.args.back().end}, "C10_CONCATENATE(", ")");
  finding.need("c10/macros/Macros.h");
  return finding.exact("now C10_CONCATENATE");
}

// A pasted name often stands where a declaration's would, so `forEachCall` would pass it by.
void propose(RuleContext &context) {
  const bool isAnyFileLeft = llvm::any_of(context.findings(), [](const Finding &finding) {
    return finding.change == Change::Templates && finding.status == Status::Manual;
  });
  for (const Mention &name : context.mentions())
    if (std::optional<Call> call = callOf(name))
      context.report(port(name, *call, isAnyFileLeft));
}

} // namespace

static Rule concatRule() {
  return {.name = "generic/concat",
          .phase = Phase::Pasting,
          .summary = "Ports TH_CONCAT_N, where no template has replaced it, to C10_CONCATENATE.",
          .why = "Both expand their arguments before they paste them.",
          .before = "struct TH_CONCAT_3(Atomic, NAME, Impl);",
          .after = "struct C10_CONCATENATE(Atomic, C10_CONCATENATE(NAME, Impl));",
          .handles = anyOf({"TH_CONCAT_2", "TH_CONCAT_3", "TH_CONCAT_4"}),
          .propose = propose};
}

static const Registration Rules{concatRule};

} // namespace thcm::generic
