#include "tool/check/Check.h"
#include "tool/cli/NextSteps.h"
#include "tool/cli/ReportSink.h"
#include "tool/discover/Discover.h"
#include "tool/explain/Explain.h"
#include "tool/output/Omissions.h"
#include "tool/output/Patch.h"
#include "tool/output/Review.h"
#include "tool/support/Files.h"
#include "tool/support/FolderLock.h"
#include "tool/support/Progress.h"
#include "tool/verify/Formats.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

#include <csignal>

namespace thcm {
namespace {

/// Room for the notes that follow a report on stderr.
constexpr size_t NoteLines = 3;

StringRef prefixOf(const Options &options) {
  return options.subject == "." ? StringRef() : options.subject;
}

void printForPrograms(const Options &options, const Port &port, llvm::raw_ostream &out) {
  if (options.format == Format::Json)
    out << llvm::formatv("{0:2}\n", llvm::json::Value(jsonReport(port)));
  else
    printReview(
        options.format,
        {.port = port, .name = nameOfTree(options.subject), .isEstimate = options.port.quick}, out);
}

void printReport(const Options &options, const Port &port, StringRef next, llvm::raw_ostream &out) {
  if (options.format != Format::Text)
    return printForPrograms(options, port, out);
  if (options.detail == Detail::Verdict)
    return printSummary(port, options.detail, out);
  std::string ending;
  llvm::raw_string_ostream end(ending);
  printSummary(port, options.detail, end);
  end << next;
  if (options.detail == Detail::Every)
    printFindings(port, prefixOf(options), out);
  else
    printBrief(port, prefixOf(options), llvm::count(ending, '\n') + NoteLines, out);
  out << ending;
}

Expected<ExitStatus> checkAndReport(const Options &options, ReportSink &report) {
  auto result = check::checkTree(options.subject, options.port, options.apply.out);
  if (!result)
    return result.takeError();
  if (options.format != Format::Text)
    printForPrograms(options, result->port, report.stream());
  else if (options.detail != Detail::Verdict)
    printFindings(result->port, prefixOf(options), report.stream());
  if (options.format == Format::Text)
    check::printSummary(*result, report.stream());
  if (options.format != Format::Text || report.isFile())
    check::printSummary(*result, llvm::errs());
  return result->port.findings.empty() ? Success : Attention;
}

/// A report file is written before the port, so that a full disk stops both. It gets its name
/// after.
Error applyAndReport(const Options &options, const Port &port, StringRef next, ReportSink &report) {
  if (report.isFile())
    printReport(options, port, next, report.stream());
  if (Error error = report.flush())
    return error;
  if (Error error = apply(port, options.apply))
    return error;
  if (!report.isFile())
    printReport(options, port, next, report.stream());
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

  const bool isQuiet = options.detail == Detail::Verdict;
  const std::string next =
      options.format == Format::Text && !isQuiet ? nextSteps(options, *port) : "";
  if (options.command == Command::Apply) {
    if (Error error = applyAndReport(options, *port, next, report))
      return error;
  } else {
    // A pager may keep this run waiting for long.
    lock.reset();
    if (options.command == Command::Diff)
      printPatch(port->plan, llvm::outs());
    if (Error error = flushStandardOutput())
      return error;
    printReport(options, *port, next, report.stream());
  }
  if (report.isFile())
    printSummary(*port, options.detail, llvm::errs());
  // Beside a patch the report is on stderr, where a program may be reading it.
  if (!isQuiet &&
      (options.command != Command::Diff || options.format == Format::Text || report.isFile()))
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
    auto subject = options->subject == "-" ? readFile("/dev/stdin") : options->subject;
    if (Error error = subject ? explain(*subject, llvm::outs()) : subject.takeError())
      return error;
    if (Error error = flushStandardOutput())
      return error;
    return Success;
  }
  // A program may be reading the report that stands beside a patch.
  if (options->detail == Detail::Verdict ||
      (options->command == Command::Diff && options->format != Format::Text &&
       options->report.empty()))
    hideProgress();
  auto report = ReportSink::open(options->report,
                                 options->command == Command::Diff ? llvm::errs() : llvm::outs());
  if (!report)
    return report.takeError();
  const verification::Options comparison{options->subject, options->port,   options->format,
                                         options->detail,  options->report, options->verify};
  auto status = options->command == Command::Verify
                    ? verifyInFormat(comparison, (*report)->stream())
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
