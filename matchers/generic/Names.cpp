#include "matchers/generic/Names.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm::generic {
namespace {

using Pieces = llvm::SmallVector<StringRef, 4>;

bool isDtypePiece(StringRef piece) { return piece == "Real" || piece == "CReal"; }

/// The words that tokens [first, last] paste together, if they do nothing else and one is the
/// dtype.
Pieces piecesOf(const SourceFile &file, size_t first, size_t last) {
  Pieces pieces;
  for (size_t i = first; i <= last; ++i) {
    StringRef word = file.spelling(i);
    if (i < last && file.is(i + 1, tok::l_paren)) {
      if (!word.contains("CAT") || word.contains("STRING"))
        return {};
    } else if (file.is(i, tok::raw_identifier) || file.is(i, tok::numeric_constant)) {
      pieces.push_back(word);
    } else if (!llvm::is_contained({"(", ")", ",", "##"}, word)) {
      return {};
    }
  }
  return pieces.size() > 1 && llvm::any_of(pieces, isDtypePiece) ? pieces : Pieces();
}

PastingMacro readMacro(const SourceFile &file, const Directive &line) {
  PastingMacro macro{&file, &line};
  size_t name = line.first + 2, body = name + 1;
  if (file.is(body, tok::l_paren) && file.tokens[body].begin == file.tokens[name].end) {
    for (; body < line.last && !file.is(body, tok::r_paren); body += 2)
      macro.parameters.push_back(file.spelling(body + 1));
    ++body;
  }
  // A macro that takes the dtype as an argument is no generic name.
  if (llvm::none_of(macro.parameters, isDtypePiece))
    macro.pieces = piecesOf(file, body, line.last);
  return macro;
}

} // namespace

std::string Name::key() const { return llvm::join(pieces, " "); }

std::string Name::spelledFor(const Dtype &dtype) const {
  std::string name;
  for (StringRef piece : pieces) {
    if (piece == "CReal")
      name += "Cuda";
    if (piece != "CReal" || dtype.name != "Float")
      name += isDtypePiece(piece) ? dtype.name : piece;
  }
  return name;
}

std::string Name::stem() const {
  if (!isPasted())
    return pieces.front().str();
  std::string joined;
  for (StringRef piece : llvm::make_filter_range(pieces, std::not_fn(isDtypePiece)))
    joined += joined.empty() || joined.back() == '_' ? piece.ltrim('_') : piece;
  StringRef name = StringRef(joined).rtrim('_');
  if (auto [family, rest] = name.split('_'); !rest.empty() && family.consume_front("TH"))
    return (family.empty() ? "th" : family.lower()) + "_" + rest.str();
  return name.str();
}

PastingMacros::PastingMacros(const RuleContext &context) : tree(context.tree()) {
  for (const SourceFile &file : tree.files())
    for (const Directive &line : file.directives)
      if (line.name == "define" && line.last > line.first + 2 && context.covers(file))
        if (PastingMacro macro = readMacro(file, line); !macro.pieces.empty())
          byName[file.spelling(line.first + 2)].push_back(std::move(macro));
}

const PastingMacro &PastingMacros::visibleAt(ArrayRef<PastingMacro> macros, const SourceFile &file,
                                             const Location &home) const {
  auto [unit, isNew] = units.try_emplace(home.file);
  if (isNew)
    unit->second = tree.unitFor(tree.file(home.file));
  auto rank = [&](const PastingMacro &macro) {
    unsigned offset = macro.file->span(*macro.directive).begin;
    bool precedes = macro.file->path == home.file && offset < home.offset;
    return std::tuple(macro.file == &file, precedes ? offset + 1 : 0,
                      unit->second.files.contains(macro.file),
                      nearness(macro.file->path, file.path));
  };
  return *std::ranges::max_element(macros, {}, rank);
}

Name PastingMacros::nameAt(const SourceFile &file, size_t token, const Location &home) const {
  StringRef word = file.spelling(token);
  Name plain{token, token, {word}};
  auto macros = byName.find(word);
  if (macros == byName.end() && !word.starts_with("TH_CONCAT_"))
    return plain;
  std::optional<Call> call = callOf({&file, token, token});
  if (macros == byName.end()) {
    Pieces pieces = call ? piecesOf(file, token, call->close) : Pieces();
    return pieces.empty() ? plain : Name{token, call->close, pieces};
  }
  const PastingMacro &macro = visibleAt(macros->second, file, home);
  if (macro.parameters.empty())
    return {token, token, macro.pieces};
  if (!call || call->args.size() != macro.parameters.size())
    return plain;
  Name name{token, call->close, macro.pieces};
  for (StringRef &piece : name.pieces)
    if (const auto *found = llvm::find(macro.parameters, piece); found != macro.parameters.end())
      piece = call->arg(found - macro.parameters.begin());
  return name;
}

size_t nearness(StringRef a, StringRef b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

} // namespace thcm::generic
