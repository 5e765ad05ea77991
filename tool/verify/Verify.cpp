#include "tool/verify/Verify.h"

#include "tool/verify/Handover.h"
#include "tool/verify/Run.h"
#include "tool/verify/extension/Extension.h"
#include "tool/verify/operators/Operators.h"

namespace thcm {

Expected<ExitStatus> verify(const verification::Options &options, llvm::raw_ostream &report) {
  using namespace verification;
  const ArrayRef<std::string> operators = options.port.rules.operators;
  auto compared = operators.empty() ? verifyExtension(options, report) : std::nullopt;
  if (!compared)
    return compared.takeError();
  if (*compared)
    return **compared;
  const VerifyOptions &given = options.verify;
  if (!given.command.empty() || !given.replay.empty() || !given.legacyPython.empty() ||
      !given.recording.empty())
    return fail("a command, --replay, --legacy-python and --recording need a whole extension that "
                "PyTorch builds, with a setup.py, a JIT call or torch.utils.ffi; leave them out");
  auto subject = loadSubject(options);
  if (!subject)
    return subject.takeError();
  if (!subject->ownPort)
    if (Error error = checkSidesDiffer(options, subject->legacy, subject->ported))
      return error;
  auto targets = operators.empty() ? findTargets(*subject, options.port.frontend) : Targets();
  if (!targets)
    return targets.takeError();

  const Harness harness = operators.empty() ? pointwiseHarness(*subject, *targets, given.device)
                                            : operatorHarness(*subject, operators);
  if (given.emit.empty() || (!operators.empty() && harness.entries.empty()))
    return run(harness, options, report);
  return emitHarness(given.emit, [&] { return harness.write(given.emit, options); });
}

} // namespace thcm
