#include "matchers/api/Describe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace thcm::api {
namespace {

std::string letter(size_t index) { return {static_cast<char>('a' + index)}; }

std::string lettersFrom(size_t first, const Row &row) {
  std::vector<std::string> letters;
  for (size_t i = first; i < row.params.size(); ++i)
    letters.push_back(letter(i));
  if (row.isVariadic)
    letters.emplace_back("...");
  return llvm::join(letters, ", ");
}

std::string withLetters(StringRef code, const Row &row) {
  std::string text;
  for (size_t at; (at = code.find('$')) != StringRef::npos;) {
    const size_t slot = code[at + 1] - '0';
    text += code.take_front(at);
    code = code.drop_front(at + 2);
    text += code.consume_front("*") ? lettersFrom(slot, row) : letter(slot);
  }
  return text + code.str();
}

std::string date(unsigned month) { return llvm::formatv("{0}-{1:d2}", month / 100, month % 100); }

std::string dtypesInWords(const Dtypes &dtypes) {
  if (dtypes == dtypesNamed({"floating_point"}))
    return "floating types";
  return dtypes == dtypesNamed({"integral"}) ? "integers" : typeList(dtypes);
}

/// Only what sets the row apart from the others that `use` may mean.
std::string scopeOf(const Row &row, const Use &use) {
  const std::vector<const Row *> all = rowsFor(use);
  auto varies = [&](auto property) {
    return llvm::any_of(all, [&](const Row *other) { return other->*property != row.*property; });
  };
  std::vector<std::string> parts;
  if (varies(&Row::period) && row.period.since != Period().since)
    parts.push_back("from " + date(row.period.since));
  if (varies(&Row::period) && row.period.until != Period().until)
    parts.push_back("until " + date(row.period.until));
  if (!use.device && varies(&Row::devices) && row.devices.size() == 1)
    parts.emplace_back(row.devices.contains(Device::Cpu) ? "on the CPU" : "on a GPU");
  if (use.dtypes.empty() && varies(&Row::dtypes) && row.dtypes != dtypesNamed({"all"}))
    parts.push_back("for " + dtypesInWords(row.dtypes));
  if (row.when)
    parts.push_back("if " + withLetters(row.when->text, row));
  return llvm::join(parts, ", ");
}

} // namespace

Description describe(const Row &row, Use use) {
  use.symbol = row.symbol;
  if (use.accumulator.empty())
    use.accumulator = "accreal";
  const std::string code = codeFor(row, use);
  return {row.symbol + (row.replacesCall() ? "(" + lettersFrom(0, row) + ")" : ""),
          withLetters(code, row), scopeOf(row, use)};
}

} // namespace thcm::api
