#include "Results.h"

namespace harness {
namespace {

const char *nameOf(Standing standing) {
  constexpr std::array Names = {"verified", "different", "not exercised"};
  return Names[static_cast<int>(standing)];
}

/// A JSON string. The harness builds where there is no library to do this.
std::string quoted(const std::string &text) {
  std::string json = "\"";
  for (const char c : text) {
    std::array<char, 8> escape{};
    const bool special = c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ';
    snprintf(escape.data(), escape.size(), special ? "\\u%04x" : "%c", c);
    json += escape.data();
  }
  return json + '"';
}

template <typename List, typename Write>
void writeJoined(std::ostream &out, const List &list, Write write) {
  const char *separator = "";
  for (const auto &item : list) {
    out << std::exchange(separator, ", ");
    write(item);
  }
}

void writeDifference(std::ostream &out, const Difference &difference) {
  const Entry &entry = entries()[difference.call.entry];
  const Trial &trial = difference.trial;
  out << "{\"function\": " << quoted(entry.name)
      << ", \"dtype\": " << quoted(difference.call.dtypeName())
      << ", \"layout\": " << quoted(difference.call.layout)
      << ", \"subject\": " << quoted(trial.subject.str())
      << ", \"index\": " << (trial.index.str().empty() ? "null" : trial.index.str())
      << ", \"legacy\": " << quoted(trial.legacy.str())
      << ", \"ported\": " << quoted(trial.ported.str())
      << ", \"call\": " << quoted(difference.call.describe()) << '}';
}

} // namespace

void writeObstacle(std::ostream &out, const std::string &reason) {
  out << "{\"obstacle\": " << quoted(reason) << "}\n";
}

void writeResults(std::ostream &out, const Ledger &ledger, const std::string &deviceName) {
  int calls = 0, functions = 0, differing = 0;
  for (const Ledger::Tally &tally : ledger.functions()) {
    calls += tally.compared;
    functions += tally.compared > 0;
    differing += tally.differs;
  }
  out << "{\"device_name\": " << quoted(deviceName) << ", \"calls\": " << calls
      << ", \"functions\": " << functions << ", \"differing\": " << differing << ", \"sites\": [";
  writeJoined(out, sites(), [&](const Site &site) {
    const size_t i = &site - sites().data();
    out << "\n  {\"verdict\": " << quoted(nameOf(ledger.standingOf(i)))
        << ", \"is_blocked\": " << std::boolalpha << ledger.isBlocked(i)
        << ", \"message\": " << quoted(ledger.explain(i)) << ", \"calls\": {";
    writeJoined(out, ledger.of(i).calls,
                [&](const auto &calls) { out << quoted(calls.first) << ": " << calls.second; });
    out << "}, \"differences\": [";
    writeJoined(out, ledger.of(i).differences,
                [&](const Difference &difference) { writeDifference(out, difference); });
    out << "]}";
  });
  out << "\n]}\n";
}

} // namespace harness
