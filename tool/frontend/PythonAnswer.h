// What matchers/python/reader says about each file.
#pragma once

#include "matchers/build/Script.h"
#include "matchers/ffi/Facts.h"
#include "matchers/stable/Build.h"
#include "tool/support/Error.h"

namespace thcm {

struct PythonAnswer {
  std::optional<build::Script> build;
  std::optional<ffi::Script> ffi;
  std::optional<ffi::Setup> setup;
  std::vector<python::ExtensionCall> calls;
  std::vector<python::Proposal> proposals;
  std::vector<python::DataArguments> data;
  std::vector<stable::PythonCall> ends;
  python::Unreadable error{.line = 1};
};

Expected<std::vector<PythonAnswer>> parsePythonAnswers(StringRef text);

} // namespace thcm
