// What `verify` is asked to do.
#pragma once

#include "tool/output/Report.h"

namespace thcm {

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
  /// In seconds for one call, and in MiB.
  unsigned timeout = 0, recordLimit = 0;
  /// In percent. Each kind of harness has a default.
  std::optional<unsigned> minCoverage;
};

namespace verification {

struct Options {
  /// TREE.
  std::string subject;
  PortOptions port;
  Format format;
  Detail detail;
  /// The file that gets the report, if one does.
  std::string report;
  VerifyOptions verify;
};

} // namespace verification
} // namespace thcm
