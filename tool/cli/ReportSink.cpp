#include "tool/cli/ReportSink.h"

namespace thcm {
namespace {

namespace fs = llvm::sys::fs;

Error cannotWrite(StringRef path, const llvm::Twine &cause) {
  return fail("cannot write the report '" + path + "': " + cause + "; name another file");
}

} // namespace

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
    return sink;
  }
  if (Error error = fs::TempFile::create(path + ".%%%%%%").moveInto(sink->temporary))
    return cannotWrite(path, toString(std::move(error)));
  sink->file.emplace(sink->temporary->FD, /*shouldClose=*/false);
  return sink;
}

ReportSink::~ReportSink() {
  file.reset();
  if (temporary)
    llvm::consumeError(temporary->discard());
}

Error ReportSink::finish() {
  if (!file)
    return Error::success();
  file->flush();
  if (std::error_code error = file->error()) {
    file->clear_error();
    return cannotWrite(path, error.message());
  }
  if (Error error = temporary ? std::exchange(temporary, {})->keep(path) : Error::success())
    return cannotWrite(path, toString(std::move(error)));
  return Error::success();
}

} // namespace thcm
