// The legacy code and its port, loaded next to each other.
#pragma once

#include "Device.h"
#include "Trial.h"

#include <functional>

namespace harness {

/// One side's shared library, as the Makefile leaves it under build/.
class Side {
public:
  Side(const char *folder, const char *title);

  /// Its address is null if the side lacks it, and then `whyNot` says why.
  Function find(const Entry &entry) const;
  std::string whyNot(const Entry &entry) const;

private:
  /// The log of the entry's unit, if that did not compile.
  std::string failedLog(const Entry &entry) const;

  std::string folder, title;
  void *library;
  std::string loadError;
};

class Sides {
public:
  Sides();

  std::string deviceName() const { return device.name(); }
  /// `beforePort` gets what is known once the legacy side has run, in case the port crashes.
  Trial run(const Case &call, const std::function<void(const Trial &)> &beforePort);

private:
  Device device;
  Side legacy, ported;
};

} // namespace harness
