// The command line.
#pragma once

#include "tool/apply/Apply.h"
#include "tool/output/Report.h"

namespace thcm {

enum class Command { Scan, Diff, Apply, Check, Verify, Explain };
enum class Device { Cuda, Cpu };

struct VerifyOptions {
  /// A port to check in the place of the tool's own.
  std::string ported;
  /// --base: the git revision that holds the legacy side.
  std::string base;
  /// --emit: only write the harness, here.
  std::string emit;
  Device device = Device::Cuda;
  /// What follows `--`: the command whose calls are compared.
  std::vector<std::string> command;
  /// --replay and --junit: files.
  std::string replay, junit;
  /// Where the legacy side comes from, if it is not built on the reference THC.
  std::string legacyPython, recording;
  /// In seconds for one call, in MiB, and in percent.
  unsigned timeout = 0, recordLimit = 0, minCoverage = 0;
};

struct Options {
  Command command;
  /// TREE, or the subject of `explain`.
  std::string subject;
  PortOptions port;
  Format format = Format::Text;
  Detail detail = Detail::Brief;
  /// --report: the file that gets the report.
  std::string report;
  ApplyOptions apply;
  VerifyOptions verify;
};

/// Exits after --help or --version.
Expected<Options> parseOptions(int argc, const char *const *argv);

} // namespace thcm
