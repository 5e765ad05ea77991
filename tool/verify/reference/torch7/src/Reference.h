// What the reference THC offers to the program that runs legacy code over it.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <typeinfo>

namespace thc_reference {

/// What THError and its kin throw, where Lua's handler would have jumped.
struct Error : std::runtime_error {
  Error(const std::string &message, const char *file, int line)
      : std::runtime_error(message), file(file), line(line) {}
  const char *file;
  int line;
};

/// Thrown where real THC would have gone on, but the reference cannot.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// How an apply goes through its elements. Code with no race gives the same result in each.
enum class Order { Parallel, Forward, Backward };

class Observer {
public:
  virtual ~Observer() = default;
  /// A call of apply, copy, equal or neg has ended, and worked on this many elements.
  /// `type` is the element type of its first tensor.
  virtual void visited(const std::type_info &type, long elements) = 0;
  /// The order in which a kernel's threads ran may have decided what is now in memory.
  virtual void raced() = 0;
  /// The reference is about to read or write this device memory. May throw.
  virtual void accessing(const void *first, size_t bytes) = 0;

  Order order = Order::Parallel;
};

/// Where the reference has gone another way than THC would have, on this thread.
struct Trace {
  /// The times that it waited for the device to do its arithmetic, and that THC would have waited.
  int ownWaits = 0, thcWaits = 0;
  /// Whether it computed something that THC may have rounded differently.
  bool rounded = false;
  /// The text of the last error, if the calling code wrote it.
  std::string message;
};

extern thread_local Trace trace;

/// Null if nothing observes.
extern Observer *observer;

} // namespace thc_reference
