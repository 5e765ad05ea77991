// The command line.
#pragma once

#include "tool/apply/Apply.h"
#include "tool/verify/Options.h"

namespace thcm {

enum class Command { Scan, Diff, Apply, Check, Verify, Explain };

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
