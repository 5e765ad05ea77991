#include "matchers/build/DeviceFlag.h"

#include "matchers/build/Edits.h"

namespace thcm::build {

bool addDeviceFlag(RuleContext &context, StringRef flag, Status status, StringRef why,
                   llvm::function_ref<bool(const Script &, const Target &)> needsIt) {
  std::set<Location> seen;
  for (const Script &script : scriptsOf(context))
    for (const Target &target : script.targets) {
      Finding finding{.file = script.path,
                      .range = target.range,
                      .status = status,
                      .message = why.str(),
                      .isNeededToRun = true};
      if (!needsIt(script, target) || !seen.insert(finding.where()).second)
        continue;
      fill(finding, target.deviceFlagSlot,
           target.kind == Target::Kind::CMake
               ? flag.str()
               : pythonString(context.tree().file(script.path), flag));
      if (finding.edits.empty())
        finding.manual(why + "; give nvcc that flag");
      context.report(std::move(finding));
    }
  return !seen.empty();
}

} // namespace thcm::build
