#include "tool/verify/Verify.h"

#include "tool/verify/Harness.h"
#include "tool/verify/Run.h"
#include "tool/verify/extension/Extension.h"
#include "tool/verify/operators/Operators.h"

namespace thcm {
namespace {

Expected<ExitStatus> compare(const Options &options, llvm::raw_ostream &report) {
  using namespace verification;
  const bool ofOperators = !options.port.rules.operators.empty();
  auto compared = ofOperators ? std::nullopt : verifyExtension(options, report);
  if (!compared)
    return compared.takeError();
  if (*compared)
    return **compared;
  const VerifyOptions &given = options.verify;
  if (!given.command.empty() || !given.replay.empty() || !given.junit.empty())
    return fail("a command, --replay and --junit need a whole extension that PyTorch builds, with "
                "a setup.py, a JIT call or torch.utils.ffi; leave them out");
  if (ofOperators)
    return verifyOperators(options, report);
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

} // namespace

Expected<ExitStatus> verify(const Options &options, llvm::raw_ostream &report) {
  std::string verdict;
  llvm::raw_string_ostream out(verdict);
  Expected<ExitStatus> status = compare(options, out);
  report << (options.format == Format::Text ? printable(verdict, "\t\n") : verdict);
  return status;
}

} // namespace thcm
