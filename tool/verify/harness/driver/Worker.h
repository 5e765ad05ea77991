// The process that runs the code under test, so that a crash or a hang costs one call.
#pragma once

#include "Trial.h"

#include <sys/types.h>

namespace harness {

class Worker {
public:
  Worker() = default;
  Worker(const Worker &) = delete;
  ~Worker() { stop(); }

  /// Starts the process if none is running. Gives the device's name, or why there is no device.
  struct Greeting {
    bool ready;
    Text text;
  };
  Greeting start();

  Trial run(const Case &call);

private:
  template <typename T>
  bool receive(T &message);
  /// Says how the process ended.
  std::string stop();

  pid_t process = 0;
  int channel = -1;
  bool timedOut = false;
  Greeting greeting{};
};

} // namespace harness
