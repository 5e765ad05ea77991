#include "tool/support/Workers.h"

#include "tool/support/Limits.h"
#include "tool/support/Progress.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Signals.h"

#include <csignal>
#include <cstring>
#include <malloc.h>
#include <map>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace thcm {
namespace {

struct Worker {
  size_t task;
  /// A file in memory, which receives the result.
  int output;
};

constexpr int OutOfMemory = 75;

void confine(unsigned seconds) {
  // The parent's handlers would delete its temporary files when a worker crashes.
  llvm::sys::unregisterHandlers();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit none{0, 0}, memory{rlim_t{limits::ParseGibibytes} << 30, RLIM_INFINITY};
  setrlimit(RLIMIT_CORE, &none);
  setrlimit(RLIMIT_DATA, &memory);
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { _exit(OutOfMemory); });
  std::set_new_handler([] { _exit(OutOfMemory); });
  alarm(seconds);
}

/// A parse fills 200 MB in a fraction of a second, and with small pages a tenth of that is faults.
void useHugePages() {
  constexpr size_t Heap = size_t{512} << 20, Page = size_t{2} << 20;
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  void *heap = std::aligned_alloc(Page, Heap);
  madvise(heap, Heap, MADV_HUGEPAGE);
  std::free(heap);
}

TaskResult collect(int output, int status, unsigned seconds) {
  llvm::scope_exit closeOutput([&] { close(output); });
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
    return {.failure = "took more than " + std::to_string(seconds) + " s", .isTimeout = true};
  if (WIFSIGNALED(status))
    return {.failure = std::string("crashed (") + strsignal(WTERMSIG(status)) + ")"};
  if (WEXITSTATUS(status) == OutOfMemory)
    return {.failure = "needed more than " + std::to_string(limits::ParseGibibytes) + " GiB"};
  auto buffer = llvm::MemoryBuffer::getOpenFile(output, "result", -1);
  if (WEXITSTATUS(status) != 0 || !buffer)
    return {.failure = "stopped with status " + std::to_string(WEXITSTATUS(status))};
  return {.bytes = (*buffer)->getBuffer().str()};
}

} // namespace

Expected<std::vector<TaskResult>> runIsolated(llvm::StringRef activity, size_t count, unsigned jobs,
                                              unsigned seconds,
                                              llvm::function_ref<std::string(size_t)> task) {
  std::vector<TaskResult> results(count);
  std::map<pid_t, Worker> running;
  for (size_t started = 0; started < count || !running.empty();) {
    showProgress(activity, started - running.size(), count);
    if (started < count && running.size() < jobs) {
      int output = memfd_create("result", 0);
      pid_t child = output < 0 ? -1 : fork();
      if (child < 0)
        return fail("cannot start a worker: " + llvm::errnoAsErrorCode().message() +
                    "; try a smaller -j");
      if (child == 0) {
        confine(seconds);
        useHugePages();
        llvm::raw_fd_ostream(output, /*shouldClose=*/true) << task(started);
        _exit(0);
      }
      running[child] = {started++, output};
      continue;
    }
    int status = 0;
    if (auto done = running.extract(wait(&status)))
      results[done.mapped().task] = collect(done.mapped().output, status, seconds);
  }
  if (count > 0)
    showProgress(activity, count, count);
  return results;
}

} // namespace thcm
