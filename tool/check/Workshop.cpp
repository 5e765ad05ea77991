#include "tool/check/Workshop.h"

#include "tool/apply/Write.h"
#include "tool/discover/Toolchain.h"
#include "tool/support/Resources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/ThreadPool.h"

#include <filesystem>
#include <mutex>

namespace thcm::check {
namespace {

namespace fs = std::filesystem;

/// As in harness/steps.py.
constexpr int UncheckedStatus = 73;

constexpr StringRef LogFolder = "thc-migrate-logs";

Error writeProgram(StringRef folder, StringRef name, const llvm::Twine &body) {
  const std::string path = joinPath(folder, name);
  if (Error error = writeFile(path, ("#!/bin/sh\n" + body + "\n").str()))
    return error;
  return llvm::errorCodeToError(llvm::sys::fs::setPermissions(path, llvm::sys::fs::owner_all));
}

Error writePrograms(StringRef folder) {
  for (const Resource &file : resourcesUnder("tool/check/harness"))
    if (Error error = writeFile(joinPath(folder, file.path), file.text))
      return error;
  if (Error error =
          writeProgram(folder, Harness, R"(exec "$THCM_CHECK_PYTHON" -u "${0%/*}/steps.py" "$@")"))
    return error;
  for (StringRef name : {"python", "python2", "python3"})
    if (Error error = writeProgram(folder, name, "exec " + Harness + " python \"$@\""))
      return error;
  // A script stops at its first failure here, so it must not fail at what it expected to pass over.
  for (auto [name, flag] : {std::pair{"rm", "-f"}, {"mkdir", "-p"}})
    if (Error error =
            writeProgram(folder, name, llvm::Twine("exec /bin/") + name + " " + flag + " \"$@\""))
      return error;
  for (StringRef name : Installers)
    if (Error error = writeProgram(folder, name, "echo thc-migrate check leaves out " + name))
      return error;
  return Error::success();
}

} // namespace

Expected<Workshop> Workshop::open(const Tree &tree, const std::set<std::string> &modules,
                                  StringRef out) {
  auto python = findPython();
  if (!python)
    return python.takeError();
  auto made = TemporaryFolder::create();
  if (!made)
    return made.takeError();
  Workshop workshop(std::move(*made));
  const std::string home = workshop.folder.path(), programs = joinPath(home, "bin");
  const std::string copy = out.empty() ? joinPath(home, "tree") : out.str();
  if (Error error = writePortedCopy({}, tree.root(), copy))
    return error;
  llvm::SmallString<128> real;
  if (std::error_code error = llvm::sys::fs::real_path(copy, real))
    return llvm::errorCodeToError(error);
  workshop.copy = real.str();
  // `libraries` takes those that are newer than these programs.
  if (Error error = writePrograms(programs))
    return error;
  workshop.environment = {"PATH=" + programs + ":" +
                              llvm::sys::Process::GetEnv("PATH").value_or(""),
                          "THCM_CHECK_PYTHON=" + *python,
                          "THCM_CHECK_TREE=" + workshop.root(),
                          "THCM_CHECK_MODULES=" + llvm::join(modules, " "),
                          "TORCH_EXTENSIONS_DIR=" + joinPath(home, "jit"),
                          "FORCE_CUDA=1",
                          "PIP_NO_INDEX=1",
                          "GIT_ALLOW_PROTOCOL=file",
                          "LC_ALL=C"};
  return workshop;
}

Outcome Workshop::runOne(const Step &step, unsigned jobs) const {
  const std::string log = joinPath(root(), LogFolder) + "/" + step.title + "." +
                          std::to_string(step.origin.offset) + ".log";
  std::ignore = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(log));
  const std::string count = std::to_string(jobs);
  std::vector<std::string> words = {
      "env", "-C", joinPath(root(), llvm::sys::path::parent_path(step.origin.file)),
      "MAX_JOBS=" + count, "CMAKE_BUILD_PARALLEL_LEVEL=" + count};
  llvm::append_range(words, llvm::concat<const std::string>(environment, step.command));
  std::ignore = llvm::sys::fs::remove(log);
  std::string why;
  const int status = llvm::sys::ExecuteAndWait("/usr/bin/env", llvm::to_vector_of<StringRef>(words),
                                               std::nullopt, {"", log, log}, 0, 0, &why);
  const std::string printed = llvm::expectedToOptional(readFile(log)).value_or("");
  if (status == 0)
    return {Outcome::Passed};
  return {status == UncheckedStatus ? Outcome::Unchecked : Outcome::Failed, printed + why};
}

std::vector<Outcome> Workshop::run(ArrayRef<Step> steps, unsigned jobs) const {
  std::vector<Outcome> outcomes(steps.size());
  const unsigned atOnce = std::clamp<size_t>(steps.size(), 1, jobs);
  std::mutex telling;
  size_t started = 0;
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(atOnce));
  for (size_t index = 0; index < steps.size(); ++index)
    pool.async([&, index] {
      {
        const std::lock_guard lock(telling);
        llvm::errs() << '[' << ++started << '/' << steps.size() << "] "
                     << printable(steps[index].title) << '\n';
      }
      outcomes[index] = runOne(steps[index], jobs / atOnce);
    });
  pool.wait();
  return outcomes;
}

std::vector<std::string> Workshop::libraries() const {
  std::error_code error;
  const auto opened = fs::last_write_time(joinPath(folder.path(), "bin/python"), error);
  // setuptools leaves a second copy under build/lib.*.
  std::vector<std::string> found;
  for (fs::recursive_directory_iterator entry(root(), error), end; !error && entry != end;
       entry.increment(error))
    if (entry->path().extension() == ".so" && !entry->is_symlink(error) &&
        entry->last_write_time(error) > opened &&
        !StringRef(entry->path().native()).contains("/build/lib."))
      found.push_back(entry->path());
  llvm::sort(found);
  return found;
}

} // namespace thcm::check
