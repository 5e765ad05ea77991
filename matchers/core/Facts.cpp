#include "matchers/core/Facts.h"

#include "llvm/ADT/STLExtras.h"

namespace thcm {
namespace {

struct Row {
  std::string kind;
  Location where;
  std::string bytes;
  void fields(auto &visit) { visit(kind, where, bytes); }
};

} // namespace

const Facts::ByLocation &Facts::ofKind(StringRef kind) const {
  static const ByLocation nothing;
  auto found = byKind.find(kind);
  return found == byKind.end() ? nothing : found->second;
}

std::string Facts::pack() const {
  std::vector<Row> rows;
  for (const auto &[kind, places] : byKind)
    for (const auto &[where, facts] : places)
      for (const std::string &bytes : facts)
        rows.push_back({kind, where, bytes});
  return encode(std::move(rows));
}

void Facts::merge(StringRef packed) {
  for (Row &row : decode<std::vector<Row>>(packed))
    byKind[row.kind][row.where].insert(std::move(row.bytes));
}

bool isBuilt(const Facts &facts, const SourceFile &file, unsigned offset) {
  return llvm::any_of(facts.at<Compiled>(file.startOf(file.branchAt(offset))),
                      std::mem_fn(&Compiled::isReal));
}

std::optional<std::string> errorAround(const Facts &facts, const Location &where) {
  if (std::optional<Location> start = facts.placeUpTo<Broken>(where))
    for (const Broken &broken : facts.at<Broken>(*start))
      if (where.offset <= broken.end)
        return broken.error;
  return std::nullopt;
}

} // namespace thcm
