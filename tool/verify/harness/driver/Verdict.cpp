#include "Verdict.h"

namespace harness {
namespace {

#ifdef THC_REFERENCE_ON_HOST
constexpr bool OnHost = true;
#else
constexpr bool OnHost = false;
#endif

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
  out << "{\"function\": " << quoted(entry.name) << ", \"dtype\": " << quoted(entry.dtype)
      << ", \"layout\": " << quoted(difference.call.layout)
      << ", \"subject\": " << quoted(trial.subject.str())
      << ", \"index\": " << (trial.index.str().empty() ? "null" : trial.index.str())
      << ", \"legacy\": " << quoted(trial.legacy.str())
      << ", \"ported\": " << quoted(trial.ported.str())
      << ", \"call\": " << quoted(difference.call.describe()) << '}';
}

} // namespace

Verdict::Verdict(const Ledger &ledger, std::string device)
    : ledger(ledger), device(std::move(device)) {
  for (size_t site = 0; site < sites().size(); ++site)
    ++counts[static_cast<int>(ledger.standingOf(site))];
}

int Verdict::status() const {
  if (count(Standing::Different) > 0)
    return 1;
  return count(Standing::NotExercised) > 0 || count(Standing::Verified) == 0 ? 3 : 0;
}

const char *Verdict::word() const {
  return status() == 0 ? "equivalent" : status() == 1 ? "different" : "incomplete";
}

void Verdict::writeText(std::ostream &out) const {
  for (size_t i = 0; i < sites().size(); ++i) {
    const Site &site = sites()[i];
    out << site.file << ':' << site.line << ':' << site.column << ": "
        << nameOf(ledger.standingOf(i)) << ": " << ledger.explain(i) << " [" << site.rule << "]\n";
    if (!ledger.of(i).differences.empty())
      out << "    in " << ledger.of(i).differences.front().call.describe() << '\n';
  }
  out << word() << ": " << count(Standing::Verified) << " verified, " << count(Standing::Different)
      << " different, " << count(Standing::NotExercised) << " not exercised";
  if (device.empty())
    out << "; nothing ran\n";
  else
    out << "; ran on " << (OnHost ? "the CPU, so no GPU kernel was checked" : device) << '\n';
}

void Verdict::writeJson(std::ostream &out) const {
  out << "{\"schema\": 1, \"verdict\": " << quoted(word())
      << ", \"device\": " << quoted(OnHost ? "cpu" : "cuda")
      << ", \"device_name\": " << (device.empty() ? "null" : quoted(device)) << ", \"findings\": [";
  writeJoined(out, sites(), [&](const Site &site) {
    const size_t i = &site - sites().data();
    out << "\n  {\"rule\": " << quoted(site.rule) << ", \"file\": " << quoted(site.file)
        << ", \"line\": " << site.line << ", \"column\": " << site.column
        << ", \"status\": " << quoted(site.status)
        << ", \"verdict\": " << quoted(nameOf(ledger.standingOf(i)))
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
