// The `stable` column of the API tables.
#pragma once

#include "matchers/api/Table.h"
#include "matchers/stable/Uses.h"

namespace thcm::stable {

/// The bundled header that all stable code includes, and the others beside it.
constexpr StringRef Folder = "aten_compat/stable/", MainHeader = "aten_compat/stable/aten.h";

/// The row for a name, or for a call whose operands are of these kinds. Null if there is none.
inline const api::Row *rowFor(StringRef symbol,
                              std::optional<llvm::ArrayRef<api::Type::Kind>> kinds = {}) {
  auto fits = [](const auto &pair) {
    return std::get<0>(pair).kind == api::Type::Any || std::get<0>(pair).kind == std::get<1>(pair);
  };
  for (const api::Row *row : api::table().rowsFor(symbol, api::Target::Stable))
    if (kinds ? row->takes(kinds->size()) && llvm::all_of(llvm::zip(row->params, *kinds), fits)
              : !row->replacesCall(api::Target::Stable))
      return row;
  return nullptr;
}

/// A use of `row` that replaces `whole`.
inline Use useOf(const api::Row &row, Range whole) {
  const api::Replacement &now = *row.to(api::Target::Stable);
  return {.symbol = row.symbol,
          .whole = whole,
          .code = now.code,
          .headers = now.headers,
          .note = row.note};
}

} // namespace thcm::stable
