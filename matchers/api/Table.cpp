#include "matchers/api/Table.h"

#include "matchers/api/Read.h"

#include "llvm/Support/GlobPattern.h"

namespace thcm::api {
namespace {

constexpr std::pair<StringRef, StringRef> Files[] = {
#include "Tables.inc"
};

constexpr StringRef AnyName = "*", AnyHeader = "<*";

template <typename Set>
bool intersect(const Set &a, const Set &b) {
  return llvm::any_of(a, [&](const auto &one) { return b.contains(one); });
}

/// Whether the count and the types of its arguments could leave a call to either row.
bool takeTheSame(const Row &a, const Row &b) {
  return (a.takes(b.params.size()) || b.takes(a.params.size())) &&
         llvm::all_of(llvm::zip(a.params, b.params), [](const auto &pair) {
           auto [one, other] = pair;
           return one.kind == Type::Any || other.kind == Type::Any ||
                  (one.kind == Type::Handle) == (other.kind == Type::Handle);
         });
}

bool collide(const Row &a, const Row &b) {
  if (llvm::none_of(a.replacements, [&](const auto &one) { return b.to(one.first); }))
    return false;
  auto testOf = [](const Row &row) { return row.when ? StringRef(row.when->text) : ""; };
  return a.rule != b.rule ||
         (a.period.overlaps(b.period) && intersect(a.devices, b.devices) &&
          intersect(a.dtypes, b.dtypes) && testOf(a) == testOf(b) && takeTheSame(a, b));
}

} // namespace

llvm::Error Table::add(const SourceFile &file, const Yaml *list) {
  llvm::Expected<std::vector<Row>> rows = readRows(file, list);
  if (!rows)
    return rows.takeError();
  for (Row &row : *rows) {
    std::vector<const Row *> &others = bySymbol[row.symbol];
    for (const Row *other : others)
      if (collide(row, *other))
        return llvm::createStringError(row.place + ": " + row.symbol +
                                       " is already claimed by the row at " + other->place);
    others.push_back(&all.emplace_back(std::move(row)));
  }
  return llvm::Error::success();
}

std::vector<const Row *> Table::rowsFor(StringRef symbol, Target target) const {
  std::vector<const Row *> found = bySymbol.lookup(symbol);
  std::erase_if(found, [&](const Row *row) { return !row->to(target); });
  return found;
}

std::vector<const Row *> Table::rowsOf(StringRef rule) const {
  std::vector<const Row *> found;
  for (const Row &row : all)
    if (row.rule == rule && row.to())
      found.push_back(&row);
  return found;
}

std::optional<StringRef> Table::adviceAbout(StringRef name) const {
  // All of `at` is in `torch` too.
  const std::string inAten = name.starts_with("torch::") ? "at" + name.drop_front(5).str() : "";
  for (const Row &row : all)
    if (!row.advice.empty() && row.symbol != AnyName && row.symbol != AnyHeader) {
      const llvm::GlobPattern pattern = llvm::cantFail(llvm::GlobPattern::create(row.symbol));
      if (pattern.match(name) || pattern.match(name.ltrim('_')) ||
          (!inAten.empty() && pattern.match(inAten)))
        return row.advice;
    }
  return std::nullopt;
}

StringRef Table::adviceFor(StringRef name) const {
  if (std::optional<StringRef> advice = adviceAbout(name))
    return *advice;
  auto general = bySymbol.find(name.starts_with("<") ? AnyHeader : AnyName);
  return general == bySymbol.end() ? StringRef() : general->second.front()->advice;
}

std::vector<std::string> Table::headersOf(StringRef name) const {
  for (const Row *row : rowsFor(name))
    if (row->to()->code == name)
      return row->to()->headers;
  return {};
}

static Table &wholeTable() {
  static Table whole = [] {
    Table all;
    for (auto [path, text] : Files)
      if (llvm::Error error = all.add(SourceFile(path.str(), text.str(), Language::Yaml)))
        llvm::reportFatalUsageError(std::move(error));
    return all;
  }();
  return whole;
}

const Table &table() { return wholeTable(); }

llvm::Error extendTable(const SourceFile &file, const Yaml &list) {
  return wholeTable().add(file, &list);
}

} // namespace thcm::api
