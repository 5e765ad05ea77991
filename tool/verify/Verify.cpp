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
  if (!given.command.empty() || !given.replay.empty() || !given.junit.empty() ||
      !given.legacyPython.empty() || !given.recording.empty())
    return fail("a command, --replay, --junit, --legacy-python and --recording need a whole "
                "extension that PyTorch builds, with "
                "a setup.py, a JIT call or torch.utils.ffi; leave them out");
  if (ofOperators)
    return verifyOperators(options, report);
  auto subject = loadSubject(options);
  if (!subject)
    return subject.takeError();
  if (!subject->ownPort)
    if (Error error = checkSidesDiffer(options, subject->legacy, subject->ported))
      return error;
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

/// The line that ends a text report, or what a JSON report has of it.
std::string verdictIn(StringRef report, Format format) {
  if (format == Format::Text)
    return printable(report.rtrim().substr(report.rtrim().rfind('\n') + 1));
  const auto parsed = llvm::expectedToOptional(llvm::json::parse(report));
  const llvm::json::Object *all = parsed ? parsed->getAsObject() : nullptr;
  return !all ? ""
              : printable(
                    all->getString("summary").value_or(all->getString("verdict").value_or("")));
}

} // namespace

Expected<ExitStatus> verify(const Options &options, llvm::raw_ostream &report) {
  std::string verdict;
  llvm::raw_string_ostream out(verdict);
  Expected<ExitStatus> status = compare(options, out);
  if (verdict.empty())
    return status;
  if (!options.report.empty())
    llvm::errs() << verdictIn(verdict, options.format) << '\n';
  if (options.format == Format::Text && options.detail == Detail::Verdict)
    report << verdictIn(verdict, options.format) << '\n';
  else
    report << (options.format == Format::Text ? printable(verdict, "\t\n") : verdict);
  return status;
}

} // namespace thcm
