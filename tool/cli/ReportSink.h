#pragma once

#include "tool/cli/Options.h"

#include "llvm/Support/FileSystem.h"

namespace thcm {

/// LLVM would abort at exit over an error that is not taken here.
Error flushStandardOutput();

/// Where a command's report goes: a stream, or the --report file. The file is opened first, so that
/// a bad path is an error before anything else is written, and it appears only on `finish`.
class ReportSink {
public:
  static Expected<std::unique_ptr<ReportSink>> open(StringRef path, llvm::raw_ostream &otherwise);
  ~ReportSink();

  llvm::raw_ostream &stream() { return file ? *file : fallback; }
  bool isFile() const { return file.has_value(); }
  Error flush();
  Error finish();

private:
  ReportSink(StringRef path, llvm::raw_ostream &otherwise) : path(path), fallback(otherwise) {}

  std::string path;
  llvm::raw_ostream &fallback;
  std::optional<llvm::sys::fs::TempFile> temporary;
  std::optional<llvm::raw_fd_ostream> file;
};

} // namespace thcm
