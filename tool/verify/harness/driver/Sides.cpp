#include "Sides.h"

#include <dlfcn.h>
#include <filesystem>
#include <fstream>

namespace harness {
namespace {

using thc_reference::Order;

/// The legacy side must agree with itself in each of these before the port is blamed.
constexpr std::array Reruns = {Order::Forward, Order::Backward, Order::Parallel, Order::Parallel};

std::string firstErrorIn(const std::string &log) {
  std::ifstream lines(log);
  for (std::string line; std::getline(lines, line);)
    if (const size_t at = line.find("error"); at != std::string::npos)
      return " (" + line.substr(at, 160) + ")";
  return "";
}

Trial summarize(const Outcome &legacy) {
  Trial trial;
  trial.returned = legacy.ending == Outcome::Returned;
  trial.raisedAt = legacy.raisedAt;
  trial.reason = legacy.message;
  const auto add = [&](int site, const DType *dtype) {
    if (trial.reachedCount < static_cast<int>(trial.reached.size()))
      trial.reached[trial.reachedCount++] = {site, dtype};
  };
  for (const auto &[site, dtype] : legacy.worked)
    add(site, dtype);
  for (const int site : legacy.entered)
    add(site, nullptr);
  return trial;
}

Trial ended(Trial trial, Trial::Verdict verdict, const std::string &reason) {
  trial.verdict = verdict;
  trial.reason = reason;
  return trial;
}

} // namespace

Side::Side(const char *folder, const char *title)
    : folder(std::filesystem::absolute("build") / folder), title(title),
      library(dlopen((this->folder + ".so").c_str(), RTLD_NOW | RTLD_LOCAL)),
      loadError(library ? "" : dlerror()) {}

std::string Side::failedLog(const Entry &entry) const {
  const std::string unit = folder + "/" + std::to_string(entry.unit);
  const bool failed =
      std::filesystem::exists(unit + ".log") && !std::filesystem::exists(unit + ".o");
  return failed ? unit + ".log" : "";
}

Function Side::find(const Entry &entry) const {
  // A function of a unit that did not build may still have a stub.
  if (!library || !failedLog(entry).empty())
    return {};
  if (void *bridged = dlsym(library, (std::string(bridge::Prefix) + entry.symbol).c_str()))
    return {bridged, true};
  return {dlsym(library, entry.symbol)};
}

std::string Side::whyNot(const Entry &entry) const {
  if (const std::string log = failedLog(entry); !log.empty())
    return title + " does not build" + firstErrorIn(log) + "; see " + log;
  if (!library)
    return title + " does not load (" + loadError + "); see " + folder + ".log";
  return title + " has no function " + entry.name + " with that signature";
}

Sides::Sides() : legacy("legacy", "the legacy code"), ported("ported", "the port") {}

Trial Sides::run(const Case &call, const std::function<void(const Trial &)> &beforePort) {
  const Entry &entry = entries()[call.entry];
  const Function oldFunction = legacy.find(entry), newFunction = ported.find(entry);
  if (!oldFunction.address || !newFunction.address)
    return ended({}, Trial::Impossible, (oldFunction.address ? ported : legacy).whyNot(entry));

  const Outcome expected = device.run(call, oldFunction);
  Trial trial = summarize(expected);
  if (expected.ending == Outcome::Unsupported)
    return ended(trial, Trial::Void, "the legacy code " + expected.message);
  if (expected.ending == Outcome::Strayed)
    return ended(trial, Trial::Void, "the legacy code reaches outside its tensors");
  if (expected.raced)
    return ended(trial, Trial::Void, "the legacy code's threads race on an element");

  beforePort(trial);
  const Outcome actual = device.run(call, newFunction);
  if (actual.ending == Outcome::Unsupported)
    return ended(trial, Trial::Unseen, "the port " + actual.message);
  if (const auto mismatch = compare(expected, actual)) {
    for (const Order order : Reruns)
      if (compare(expected, device.run(call, oldFunction, order)))
        return ended(trial, Trial::Void, "two runs of the legacy code differ");
    trial.differ(*mismatch);
  }
  return trial;
}

} // namespace harness
