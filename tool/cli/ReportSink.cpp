#include "tool/cli/ReportSink.h"

#include "tool/apply/Journal.h"
#include "tool/support/Files.h"

#include "llvm/Support/Path.h"

namespace thcm {
namespace {

namespace fs = llvm::sys::fs;

Error cannotWrite(StringRef path, const llvm::Twine &cause) {
  return fail("cannot write the report '" + path + "': " + cause + "; name another file");
}

std::error_code flushed(llvm::raw_fd_ostream &stream) {
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

} // namespace

Error flushStandardOutput() {
  if (std::error_code error = flushed(llvm::outs()))
    return fail("cannot write the output: " + error.message() + "; send it elsewhere");
  return Error::success();
}

Expected<std::unique_ptr<ReportSink>> ReportSink::open(StringRef path,
                                                       llvm::raw_ostream &otherwise) {
  std::unique_ptr<ReportSink> sink(new ReportSink(path, otherwise));
  if (path.empty())
    return sink;
  // Such as /dev/stdout, which must not be replaced. A folder fails here.
  if (fs::exists(path) && !fs::is_regular_file(path)) {
    std::error_code error;
    sink->file.emplace(path, error);
    if (error)
      return cannotWrite(path, error.message());
    sink->file->enable_colors(false);
    return sink;
  }
  std::string model = joinPath(llvm::sys::path::parent_path(path), StagedPrefix.str() + "%%%%%%");
  if (Error error = fs::TempFile::create(model).moveInto(sink->temporary))
    return cannotWrite(path, toString(std::move(error)));
  sink->file.emplace(sink->temporary->FD, /*shouldClose=*/false);
  sink->file->enable_colors(false);
  return sink;
}

ReportSink::~ReportSink() {
  file.reset();
  if (temporary)
    llvm::consumeError(temporary->discard());
}

Error ReportSink::flush() {
  if (!file)
    return flushStandardOutput();
  std::error_code error = flushed(*file);
  return error ? cannotWrite(path, error.message()) : Error::success();
}

Error ReportSink::finish() {
  if (Error error = flush())
    return error;
  if (Error error = temporary ? std::exchange(temporary, {})->keep(path) : Error::success())
    return cannotWrite(path, toString(std::move(error)));
  return Error::success();
}

} // namespace thcm
