#include "tool/cli/ReportSink.h"
#include "tool/output/Explain.h"
#include "tool/output/Patch.h"
#include "tool/output/Write.h"
#include "tool/verify/Verify.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

namespace thcm {
namespace {

void printReport(const Options &options, const Port &port, llvm::raw_ostream &out) {
  // Beside a patch, the exact findings would only say it all again.
  bool withExact = options.command != Command::Diff || !options.report.empty();
  if (options.format == Format::Json)
    out << llvm::formatv("{0:2}\n", llvm::json::Value(jsonReport(port)));
  else
    printTextReport(port, options.subject == "." ? "" : options.subject, withExact, out);
}

Error write(const Options &options, const Port &port) {
  if (options.out.empty())
    return writePlan(port.plan, port.tree.root());
  return writePortedCopy(port.plan, port.tree.root(), options.out);
}

Expected<ExitStatus> portAndReport(const Options &options, ReportSink &report) {
  auto port = portTree(options.subject, options.port);
  if (!port)
    return port.takeError();
  if (options.command == Command::Diff)
    printPatch(port->plan, llvm::outs());
  if (options.command == Command::Apply)
    if (Error error = write(options, *port))
      return error;

  llvm::outs().flush();
  printReport(options, *port, report.stream());
  if (report.isFile())
    printSummary(*port, llvm::errs());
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
    return Success;
  }
  auto report = ReportSink::open(options->report,
                                 options->command == Command::Diff ? llvm::errs() : llvm::outs());
  if (!report)
    return report.takeError();
  auto status = options->command == Command::Verify ? verify(*options, (*report)->stream())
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

  llvm::Expected<thcm::ExitStatus> status = thcm::run(argc, argv);
  if (status)
    return *status;
  llvm::errs() << "thc-migrate: error: " << toString(status.takeError()) << '\n';
  return thcm::Failure;
}
