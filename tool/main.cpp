#include "tool/check/Check.h"
#include "tool/cli/ReportSink.h"
#include "tool/discover/Discover.h"
#include "tool/output/Explain.h"
#include "tool/output/Omissions.h"
#include "tool/output/Patch.h"
#include "tool/output/Review.h"
#include "tool/support/FolderLock.h"
#include "tool/verify/Formats.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

#include <csignal>

namespace thcm {
namespace {

/// Without the summary that ends a text report.
void printInFormat(const Options &options, const Port &port, llvm::raw_ostream &out) {
  // Beside a patch, the exact findings would only say it all again.
  bool withExact = options.command != Command::Diff || !options.report.empty();
  if (options.format == Format::Json)
    out << llvm::formatv("{0:2}\n", llvm::json::Value(jsonReport(port)));
  else if (options.format == Format::Text)
    printFindings(port, options.subject == "." ? "" : options.subject, withExact, out);
  else
    printReview(
        options.format,
        {.port = port, .name = nameOfTree(options.subject), .isEstimate = options.port.quick}, out);
}

void printReport(const Options &options, const Port &port, llvm::raw_ostream &out) {
  printInFormat(options, port, out);
  if (options.format == Format::Text)
    printSummary(port, out);
}

Expected<ExitStatus> checkAndReport(const Options &options, ReportSink &report) {
  auto result = check::checkTree(options.subject, options.port, options.apply.out);
  if (!result)
    return result.takeError();
  printInFormat(options, result->port, report.stream());
  if (options.format == Format::Text)
    check::printSummary(*result, report.stream());
  if (options.format != Format::Text || report.isFile())
    check::printSummary(*result, llvm::errs());
  return result->port.findings.empty() ? Success : Attention;
}

/// A report file is written before the port, so that a full disk stops both. It gets its name
/// after.
Error applyAndReport(const Options &options, const Port &port, ReportSink &report) {
  if (report.isFile())
    printReport(options, port, report.stream());
  if (Error error = report.flush())
    return error;
  if (Error error = apply(port, options.apply))
    return error;
  if (!report.isFile())
    printReport(options, port, report.stream());
  // Status 2 would say that nothing was written.
  if (Error error = report.finish())
    tell("warning", "the port is written, but " + toString(std::move(error)));
  return Error::success();
}

Expected<ExitStatus> portAndReport(const Options &options, ReportSink &report) {
  bool inPlace = options.command == Command::Apply && options.apply.out.empty();
  auto root = rootOf(options.subject);
  if (!root)
    return root.takeError();
  std::optional<FolderLock> lock(std::in_place, *root,
                                 inPlace ? FolderLock::Write : FolderLock::Read);
  if (Error error = inPlace ? recover(*root) : Error::success())
    return error;
  auto port = portTree(*root, options.port);
  if (!port)
    return port.takeError();

  if (options.command == Command::Apply) {
    if (Error error = applyAndReport(options, *port, report))
      return error;
  } else {
    // A pager may keep this run waiting for long.
    lock.reset();
    if (options.command == Command::Diff)
      printPatch(port->plan, llvm::outs());
    if (Error error = flushStandardOutput())
      return error;
    printReport(options, *port, report.stream());
  }
  if (report.isFile())
    printSummary(*port, llvm::errs());
  // Beside a patch the report is on stderr, where a program may be reading it.
  if (options.command != Command::Diff || options.format == Format::Text || report.isFile())
    tellOmissions(*port);
  size_t open = options.command == Command::Scan
                    ? port->findings.size() - port->count(Status::Hazard)
                    : port->count(Status::Manual);
  // Taking a large tree apart would be a twentieth of a quick scan.
  llvm::BuryPointer(std::make_unique<Port>(std::move(*port)));
  return open == 0 ? Success : Attention;
}

Expected<ExitStatus> run(int argc, const char *const *argv) {
  auto options = parseOptions(argc, argv);
  if (!options)
    return options.takeError();
  if (options->command == Command::Explain) {
    if (Error error = explain(options->subject, llvm::outs()))
      return error;
    if (Error error = flushStandardOutput())
      return error;
    return Success;
  }
  auto report = ReportSink::open(options->report,
                                 options->command == Command::Diff ? llvm::errs() : llvm::outs());
  if (!report)
    return report.takeError();
  auto status = options->command == Command::Verify  ? verifyInFormat(*options, (*report)->stream())
                : options->command == Command::Check ? checkAndReport(*options, **report)
                                                     : portAndReport(*options, **report);
  if (!status)
    return status;
  if (Error error = (*report)->finish())
    return error;
  return status;
}

} // namespace
} // namespace thcm

int main(int argc, char **argv) {
  bool plain = !llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  for (llvm::raw_fd_ostream *stream : {&llvm::outs(), &llvm::errs()})
    stream->enable_colors(!plain && stream->has_colors());

  // Past `ulimit -f`, a write then fails as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);

  llvm::Expected<thcm::ExitStatus> status = thcm::run(argc, argv);
  if (status)
    return *status;
  thcm::tell("error", toString(status.takeError()));
  return thcm::Failure;
}
