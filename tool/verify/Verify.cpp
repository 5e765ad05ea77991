#include "tool/verify/Verify.h"

#include "tool/verify/Harness.h"
#include "tool/verify/Run.h"
#include "tool/verify/extension/Stages.h"
#include "tool/verify/operators/Operators.h"

namespace thcm {

Expected<ExitStatus> verify(const Options &options, llvm::raw_ostream &report) {
  using namespace verification;
  if (!options.port.rules.operators.empty())
    return verifyOperators(options, report);
  auto staged = verifyExtension(options, report);
  if (!staged)
    return staged.takeError();
  if (*staged)
    return **staged;

  auto subject = loadSubject(options);
  if (!subject)
    return subject.takeError();
  auto targets = findTargets(*subject, options.port.frontend);
  if (!targets)
    return targets.takeError();

  const Harness harness{*subject, *targets, options.verify.device};
  if (options.verify.emit.empty())
    return run(harness, options, report);
  if (Error error = harness.emit(options.verify.emit))
    return error;
  llvm::errs() << "wrote the harness for " << targets->sites.size() << " sites; run it with: sh "
               << options.verify.emit << "/run.sh\n";
  return Success;
}

} // namespace thcm
