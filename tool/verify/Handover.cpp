#include "tool/verify/Handover.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace thcm::verification {

namespace fs = llvm::sys::fs;

Expected<ExitStatus> emitHarness(StringRef folder, llvm::function_ref<Error()> write) {
  const bool existed = fs::exists(folder);
  std::error_code code;
  if (existed && (fs::directory_iterator(folder, code) != fs::directory_iterator() || code))
    return fail("'" + folder + "' is not an empty folder; name a new one for --emit");
  if (Error error = write()) {
    std::ignore = fs::remove_directories(folder);
    if (existed)
      std::ignore = fs::create_directory(folder);
    return error;
  }
  llvm::errs() << "wrote both sides and their harness; run it with: sh " << folder << "/run.sh\n";
  return Success;
}

Expected<ExitStatus> passOnVerdict(TemporaryFolder &scratch, int status, const Options &options,
                                   llvm::raw_ostream &report) {
  const std::string folder = scratch.path();
  auto read = [&](StringRef name) {
    return llvm::expectedToOptional(readFile(joinPath(folder, name)));
  };
  const std::optional<std::string> problem = read("error.txt"), text = read("verdict.txt"),
                                   whole = read("verdict.json");
  // It has the lines that a screenful leaves out, too.
  const std::string junit = read("verdict.xml").value_or("");
  if (StringRef(problem.value_or(junit)).contains(llvm::sys::path::filename(folder)))
    scratch.keep();
  if (problem)
    return fail(*problem);
  if (!text || !whole || (status != Success && status != Attention && status != Incomplete))
    return fail("the harness ended with status " + std::to_string(status) + " and no verdict");
  if (!options.verify.junit.empty())
    if (Error error = writeFile(options.verify.junit, junit))
      return error;

  const StringRef lines = StringRef(*text).rtrim();
  const std::string verdict = printable(lines.substr(lines.rfind('\n') + 1)) + '\n';
  if (!options.report.empty())
    llvm::errs() << verdict;
  report << (options.format != Format::Text      ? *whole
             : options.detail == Detail::Verdict ? verdict
                                                 : printable(*text, "\t\n"));
  return static_cast<ExitStatus>(status);
}

} // namespace thcm::verification
