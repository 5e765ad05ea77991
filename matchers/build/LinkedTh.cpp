#include "matchers/build/Script.h"
#include "matchers/core/Rule.h"

namespace thcm::build {
namespace {

bool isTh(StringRef library) {
  return llvm::is_contained({"TH", "THC"}, library.ltrim("${").split('_').first);
}

void propose(RuleContext &context) {
  std::vector<StringRef> ported;
  for (const Finding &finding : context.findings())
    if (finding.change == Change::Tensors && finding.isPorted())
      ported.emplace_back(context.tree().file(finding.file).path);
  if (ported.empty())
    return;
  for (const Script &script : scriptsOf(context)) {
    StringRef folder = folderOf(context.tree(), script);
    for (const Target &target : script.targets)
      if (llvm::any_of(target.libraries, isTh) &&
          llvm::any_of(ported, [&](StringRef file) { return isUnder(file, folder); }))
        context.report(Finding{.file = script.path, .range = target.range}.hazard(
            target.name + " links TH or THC, and its sources now use ATen; find PyTorch's CMake "
                          "package, and link ${TORCH_LIBRARIES} in their place"));
  }
}

} // namespace

static Rule linkedThRule() {
  return {.name = "build/linked-th",
          .phase = Phase::Build,
          .summary = "Reports a target that still links TH or THC after its tensors were ported.",
          .why = "Such a build was Lua Torch's, with its own macros and install paths. How it "
                 "should find PyTorch is for its owner to say.",
          .before = "target_link_libraries(layers THC TH)",
          .after = "# By hand:\ntarget_link_libraries(layers ${TORCH_LIBRARIES})",
          .propose = propose};
}

static const Registration Rules{linkedThRule};

} // namespace thcm::build
