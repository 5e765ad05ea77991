#include "Worker.h"

#include "Sides.h"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace harness {
namespace {

constexpr time_t PatienceSeconds = 20;
constexpr const char *Log = "build/calls.log";

struct Progress {
  bool finished;
  Trial trial;
};

template <typename T>
void send(int channel, const T &message) {
  static_assert(std::is_trivially_copyable_v<T>);
  ::send(channel, &message, sizeof message, MSG_NOSIGNAL);
}

[[noreturn]] void serve(int channel) {
  const int log = open(Log, O_WRONLY | O_CREAT | O_APPEND, 0644);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);

  std::optional<Sides> sides;
  try {
    send(channel, Worker::Greeting{true, sides.emplace().deviceName()});
    for (Case call; recv(channel, &call, sizeof call, MSG_WAITALL) == sizeof call;) {
      const auto beforePort = [&](const Trial &trial) { send(channel, Progress{false, trial}); };
      send(channel, Progress{true, sides->run(call, beforePort)});
    }
  } catch (const std::exception &error) {
    if (!sides)
      send(channel, Worker::Greeting{false, std::string(error.what())});
    fprintf(stderr, "%s\n", error.what());
  }
  _exit(EXIT_FAILURE);
}

} // namespace

template <typename T>
bool Worker::receive(T &message) {
  T received{};
  const ssize_t bytes = recv(channel, &received, sizeof received, MSG_WAITALL);
  timedOut = bytes < 0 && errno == EAGAIN;
  if (bytes == sizeof received)
    message = received;
  return bytes == sizeof received;
}

Worker::Greeting Worker::start() {
  if (process != 0)
    return greeting;
  // The child must share these tables, and not make its own at other addresses.
  dtypes();
  fflush(nullptr);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    return {false, std::string(strerror(errno))};
  const pid_t child = fork();
  if (child < 0)
    return {false, std::string(strerror(errno))};
  if (child == 0) {
    close(ends[0]);
    serve(ends[1]);
  }
  close(ends[1]);
  process = child;
  channel = ends[0];
  const timeval patience{PatienceSeconds, 0};
  setsockopt(channel, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  if (!receive(greeting))
    greeting = {false, "loading the two sides ended in " + stop()};
  return greeting;
}

std::string Worker::stop() {
  if (process == 0)
    return "";
  kill(process, SIGKILL);
  int status = 0;
  waitpid(process, &status, 0);
  close(channel);
  process = 0;
  const std::string how = timedOut ? "a hang"
                          : WIFSIGNALED(status)
                              ? std::string("a crash (") + strsignal(WTERMSIG(status)) + ")"
                              : "a crash (a device error or an exit)";
  return how + "; see " + std::filesystem::absolute(Log).string();
}

Trial Worker::run(const Case &call) {
  Progress progress{};
  if (!start().ready) {
    progress.trial.verdict = Trial::Impossible;
    progress.trial.reason = greeting.text;
    return progress.trial;
  }
  send(channel, call);
  bool inPort = false;
  for (; receive(progress); inPort = true)
    if (progress.finished)
      return progress.trial;

  Trial &trial = progress.trial;
  const std::string how = stop();
  if (FILE *log = fopen(Log, "a")) {
    fprintf(log, "%s ended the process in %s\n", inPort ? "The port" : "The legacy code",
            call.describe().c_str());
    fclose(log);
  }
  trial.crashed = true;
  if (inPort) {
    trial.differ({"the outcome", "", "no crash", how});
  } else {
    trial.verdict = Trial::Void;
    trial.reason = "the legacy code ends in " + how;
  }
  return trial;
}

} // namespace harness
