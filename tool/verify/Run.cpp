#include "tool/verify/Run.h"

#include "tool/support/Files.h"
#include "tool/verify/Gpu.h"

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

/// The verdict where no harness is worth building, in the form that harness/driver/Verdict.cpp has.
ExitStatus reportNothingRan(const Harness &harness, StringRef reason, Format format,
                            llvm::raw_ostream &report) {
  json::Array findings;
  for (const Site &site : harness.targets.sites) {
    const Finding &finding = *site.finding;
    StringRef message = site.obstacle.empty() ? reason : site.obstacle;
    findings.push_back(json::Object{{"rule", finding.rule},
                                    {"file", jsonText(finding.file)},
                                    {"line", site.position.line},
                                    {"column", site.position.column},
                                    {"status", toString(finding.status)},
                                    {"verdict", "not exercised"},
                                    {"message", jsonText(message)},
                                    {"calls", json::Object()},
                                    {"differences", json::Array()}});
    if (format != Format::Json && !site.obstacle.empty())
      report << llvm::formatv("{0}:{1}:{2}: not exercised: {3} [{4}]\n", finding.file,
                              site.position.line, site.position.column, message, finding.rule);
  }
  if (format == Format::Json)
    report << llvm::formatv(
        "{0:2}\n",
        json::Value(json::Object{{"schema", 1},
                                 {"verdict", "incomplete"},
                                 {"device", harness.device == Device::Cpu ? "cpu" : "cuda"},
                                 {"device_name", nullptr},
                                 {"findings", std::move(findings)}}));
  else
    report << "incomplete: 0 verified, 0 different, " << findings.size()
           << " not exercised; nothing ran: " << reason << '\n';
  return Incomplete;
}

/// Where the objects of the harness's fixed part are kept between runs.
Expected<std::string> supportCache(StringRef cuda, StringRef deviceName) {
  const std::string compiler = llvm::sys::Process::GetEnv("CXX").value_or("g++");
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

Expected<ExitStatus> buildAndRun(const Harness &harness, const Options &options,
                                 StringRef deviceName, llvm::raw_ostream &report) {
  if (!llvm::sys::findProgramByName("make"))
    return fail("verify builds with make and g++, and there is no make; install build-essential");
  auto cuda = findCuda();
  if (!cuda)
    return cuda.takeError();
  auto cache = supportCache(*cuda, deviceName);
  if (!cache)
    return cache.takeError();
  auto scratch = TemporaryFolder::create();
  if (!scratch)
    return scratch.takeError();
  const std::string folder = scratch->path(), log = joinPath(folder, "run.log");
  if (Error error = harness.write(folder))
    return error;
  if (std::error_code error = fs::create_link(*cache, joinPath(folder, "support")))
    return fail("cannot make a link in '" + folder + "': " + error.message() + "; set TMPDIR");

  if (llvm::errs().is_displayed())
    llvm::errs() << "Building both sides and calling " << harness.targets.entries.size()
                 << " functions on " << deviceName << "...\n";
  const std::string home = "CUDA_HOME=" + *cuda,
                    jobs = "JOBS=" + std::to_string(options.port.frontend.jobs),
                    script = joinPath(folder, "run.sh");
  // Only a port on at::Tensor needs it, and for that one the front end has found it already.
  const std::string torch =
      "TORCH=" +
      llvm::expectedToOptional(findTorch(options.port.frontend.torchDir)).value_or(Torch()).root;
  const int status = llvm::sys::ExecuteAndWait(
      "/usr/bin/env", {"env", home, torch, jobs, "sh", script}, std::nullopt, {"", log, log});
  auto verdict = llvm::expectedToOptional(
      readFile(joinPath(folder, options.format == Format::Json ? "verdict.json" : "verdict.txt")));
  if (!verdict || StringRef(*verdict).contains(llvm::sys::path::filename(folder)))
    scratch->keep();
  if (!verdict || (status != Success && status != Attention && status != Incomplete))
    return fail("the harness did not build or did not finish; see make.log and run.log in '" +
                folder + "'");
  // The verdict quotes the tree's error messages, which may be in any encoding.
  report << (json::isUTF8(*verdict) ? *verdict : json::fixUTF8(*verdict));
  return static_cast<ExitStatus>(status);
}

} // namespace

Expected<ExitStatus> run(const Harness &harness, const Options &options,
                         llvm::raw_ostream &report) {
  const auto skip = [&](StringRef reason) {
    return reportNothingRan(harness, reason, options.format, report);
  };
  if (harness.targets.sites.empty())
    return skip("the legacy tree has no pointwise site; if it is ported already, give --base");
  if (harness.targets.entries.empty())
    return skip("no site can be reached");
  const std::optional<std::string> device = harness.device == Device::Cpu ? "the CPU" : firstGpu();
  if (!device)
    return skip("there is no GPU; use --device cpu, or --emit DIR and run that on a GPU host");
  return buildAndRun(harness, options, *device, report);
}

} // namespace thcm::verification
