#include "tool/verify/Run.h"

#include "tool/support/Files.h"
#include "tool/verify/Gpu.h"
#include "tool/verify/Handover.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace thcm::verification {
namespace {

namespace fs = llvm::sys::fs;
namespace json = llvm::json;

/// Where the objects of the harness's fixed part are kept between runs.
Expected<std::string> supportCache(StringRef cuda, StringRef deviceName) {
  const std::string command = llvm::sys::Process::GetEnv("CXX").value_or("g++");
  StringRef compiler = command;
  compiler.consume_front("ccache ");
  llvm::BLAKE3 hash;
  for (const auto &[path, text] : fixedFiles())
    hash.update(text);
  hash.update(
      (cuda + deviceName + compiler + llvm::sys::Process::GetEnv("ARCH").value_or("")).str());
  if (auto program = llvm::sys::findProgramByName(compiler))
    hash.update(llvm::expectedToOptional(outputOf({*program, "--version"})).value_or(""));

  llvm::SmallString<128> folder;
  const bool known = llvm::sys::path::cache_directory(folder);
  llvm::sys::path::append(folder, "thc-migrate", "verify-" + llvm::toHex(hash.final<8>(), true));
  if (!known || fs::make_absolute(folder) || fs::create_directories(folder))
    return fail("cannot make the cache folder '" + folder + "'; set XDG_CACHE_HOME");
  return folder.str().str();
}

/// Gives the variables that its run.sh needs.
Expected<std::vector<std::string>> prepare(const Harness &harness, const Options &options,
                                           StringRef deviceName, StringRef folder) {
  auto cuda = findCuda();
  if (!cuda)
    return cuda.takeError();
  auto cache = supportCache(*cuda, deviceName);
  if (!cache)
    return cache.takeError();
  if (Error error = harness.write(folder, options))
    return error;
  if (std::error_code error = fs::create_link(*cache, joinPath(folder, "support")))
    return fail("cannot make a link in '" + folder + "': " + error.message() + "; set TMPDIR");

  if (llvm::errs().is_displayed())
    llvm::errs() << "Building both sides and calling " << harness.entries.size() << " functions on "
                 << deviceName << "...\n";
  // Only a port on at::Tensor needs it, and for that one the front end has found it already.
  const Torch torch =
      llvm::expectedToOptional(findTorch(options.port.frontend.torchDir)).value_or(Torch());
  return std::vector{"CUDA_HOME=" + *cuda, "TORCH=" + torch.root,
                     "JOBS=" + std::to_string(options.port.frontend.jobs)};
}

/// Leaves the results of a harness that is not worth building. Its run.sh needs no variables.
Expected<std::vector<std::string>> prepareNothing(const Harness &harness, const Options &options,
                                                  StringRef folder) {
  const StringRef reason =
      harness.rows.empty() ? harness.ifEmpty
      : harness.entries.empty()
          ? "there is no function to call"
          : "there is no GPU; use --device cpu, or --emit DIR and run that on a GPU host";
  const json::Value results = json::Object{{"obstacle", reason}};
  if (Error error = harness.writeReporter(folder, options))
    return error;
  if (Error error =
          writeFile(joinPath(folder, "results.json"), llvm::formatv("{0}", results).str()))
    return error;
  return std::vector<std::string>();
}

} // namespace

Expected<ExitStatus> run(const Harness &harness, const Options &options,
                         llvm::raw_ostream &report) {
  const std::optional<std::string> device = harness.entries.empty()                ? std::nullopt
                                            : options.verify.device == Device::Cpu ? "the CPU"
                                                                                   : firstGpu();
  auto scratch = TemporaryFolder::create();
  if (!scratch)
    return scratch.takeError();
  const std::string folder = scratch->path(), log = joinPath(folder, "run.log"),
                    script = joinPath(folder, "run.sh");
  auto variables = device ? prepare(harness, options, *device, folder)
                          : prepareNothing(harness, options, folder);
  if (!variables)
    return variables.takeError();
  std::vector<StringRef> command{"env"};
  llvm::append_range(command, *variables);
  command.insert(command.end(), {"sh", script});
  if (!device)
    command.emplace_back("--report-only");
  const int status =
      llvm::sys::ExecuteAndWait("/usr/bin/env", command, std::nullopt, {"", log, log});
  return passOnVerdict(*scratch, status, options, report);
}

} // namespace thcm::verification
