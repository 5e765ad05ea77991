// Ports each name and call of ATen in a module that moves to the stable ABI.
#include "matchers/core/Expression.h"
#include "matchers/stable/Helpers.h"
#include "matchers/stable/Modules.h"
#include "matchers/stable/Rows.h"

namespace thcm::stable {
namespace {

/// One piece of a pattern: its text up to a slot, and what that stands for.
std::vector<Piece> piecesOf(const Use &use) {
  std::vector<Piece> pieces;
  for (StringRef rest = use.code; !rest.empty();) {
    auto [text, slot] = rest.split('$');
    Piece &piece = pieces.emplace_back(text.str());
    const size_t index = slot.empty() ? 0 : slot[0] - '0';
    const bool takesRest = slot.substr(1).starts_with("*");
    if (slot.starts_with("T"))
      piece.source = use.templateArguments;
    else if (!slot.empty() && index < use.operands.size())
      piece.source = {use.operands[index].begin,
                      (takesRest ? use.operands.back() : use.operands[index]).end};
    rest = slot.substr(takesRest ? 2 : 1);
  }
  return pieces;
}

/// A dispatch's lambda needs parentheses of its own, which most have already.
void keepOneBracket(const SourceFile &file, Use &use) {
  const size_t at = use.code.find(" ($");
  if (at == std::string::npos || use.operands.empty())
    return;
  const Range last = use.operands.back();
  const size_t open = file.tokenAt(last.begin);
  if (file.is(open, tok::l_paren) && closing(file, open) == file.tokenAt(last.end - 1))
    use.code.erase(use.code.find(')', at), 1).erase(at + 1, 1);
}

std::string describe(const Use &use) {
  const StringRef old = StringRef(use.symbol).rtrim("<>");
  const StringRef now = StringRef(use.code).ltrim("$0.").take_until(
      [](char letter) { return letter == '(' || letter == '<'; });
  if (use.code.empty())
    return (old + " is no longer needed").str();
  if (now.empty() || now == old || now.contains('$'))
    return (old + " now has its stable form").str();
  return (old + " is now " + now).str();
}

Finding port(const RuleContext &context, const SourceFile &file, Use use) {
  Finding finding{.file = file.path, .range = use.whole};
  if (!use.obstacle.empty())
    return finding.manual(use.obstacle);
  keepOneBracket(file, use);
  std::vector<Piece> pieces = piecesOf(use);
  auto slots = llvm::make_filter_range(pieces, [](auto &piece) { return !piece.source.empty(); });
  // Each operand is used once at most, so one may change places with another.
  if (StringRef(use.code).contains("$T") ||
      !llvm::is_sorted(slots, [](auto &a, auto &b) { return a.source.begin < b.source.begin; }))
    finding.collage(use.whole, std::move(pieces));
  else if (!use.operands.empty())
    rewrite(context, finding, use.whole, use.operands, use.code);
  else
    finding.replace(use.whole, use.code);
  if (use.headers.empty() && !use.code.empty())
    finding.need(MainHeader);
  for (const std::string &header : use.headers)
    finding.need(header);
  const std::string what = describe(use);
  return use.note.empty() ? finding.exact(what) : finding.review(what + "; " + use.note);
}

/// The uses in `file` by the offsets of their names. In code that no parse reached, a name that is
/// written with its namespace is one too.
std::map<unsigned, Use> usesIn(const RuleContext &context, const SourceFile &file) {
  std::map<unsigned, Use> uses;
  for (size_t i = 0; i < file.tokens.size(); ++i) {
    const Location place = file.at(i);
    std::vector<Use> seen = context.facts().at<Use>(place);
    if (!llvm::all_of(seen, std::mem_fn(&Use::isGuess)))
      std::erase_if(seen, std::mem_fn(&Use::isGuess));
    for (const Use &use : seen)
      if (Use &kept = uses.try_emplace(place.offset, use).first->second; kept.obstacle.empty())
        kept.obstacle = use.code == kept.code || !use.obstacle.empty()
                            ? use.obstacle
                            : use.symbol + " with operands of several types";
    if (!seen.empty() || !file.is(i - 1, tok::coloncolon))
      continue;
    const Range whole = file.span(qualifierStart(file, i), i);
    auto [space, rest] = file.slice(whole).split("::");
    if (const api::Row *row = rowFor(("at::" + rest).str());
        row && llvm::is_contained({"at", "c10", "torch"}, space))
      (uses[place.offset] = useOf(*row, whole)).note = "no parse reached it";
  }
  return uses;
}

/// Whether the code of `outer` leaves out the name at `offset`.
bool swallows(const Use &outer, unsigned offset) {
  return outer.whole.contains(offset) && llvm::none_of(piecesOf(outer), [&](const Piece &piece) {
           return piece.source.contains(offset);
         });
}

void dropSwallowed(std::map<unsigned, Use> &uses) {
  std::set<unsigned> gone;
  for (const auto &[offset, outer] : uses)
    for (auto inner = uses.lower_bound(outer.whole.begin);
         inner != uses.end() && inner->first < outer.whole.end; ++inner)
      if (inner->first != offset && outer.obstacle.empty() && swallows(outer, inner->first))
        gone.insert(inner->first);
  std::erase_if(uses, [&](const auto &use) { return gone.contains(use.first); });
}

void propose(RuleContext &context) {
  std::map<std::string, std::map<unsigned, Use>> all;
  std::vector<Location> unportable;
  for (const SourceFile *file : movingFiles(context)) {
    std::map<unsigned, Use> &uses = all[file->path] = usesIn(context, *file);
    dropSwallowed(uses);
    std::erase_if(uses, [&](const auto &entry) {
      const auto &[offset, use] = entry;
      // What the build does not compile is no reason to stay.
      return context.isEdited({file->path, offset}) ||
             (!use.obstacle.empty() && !isBuilt(context.facts(), *file, offset));
    });
    for (const auto &[offset, use] : uses)
      if (!use.obstacle.empty() && isHelper(*file))
        unportable.push_back({file->path, offset});
  }
  dropHelpers(context, unportable);

  for (const auto &[path, uses] : all) {
    const SourceFile &file = context.tree().file(path);
    auto insideOut = llvm::to_vector(llvm::make_pointer_range(uses));
    llvm::sort(insideOut, [](const auto *a, const auto *b) {
      auto size = [](Range range) { return range.end - range.begin; };
      return std::pair(size(a->second.whole), a->first) <
             std::pair(size(b->second.whole), b->first);
    });
    for (const auto *entry : insideOut) {
      const auto &[offset, use] = *entry;
      const bool stays = file.slice(use.whole) == use.code && use.headers.empty();
      if (!stays && !context.isEdited({path, offset}))
        context.report(port(context, file, use));
    }
  }
}

} // namespace

static Rule apiRule() {
  return {.name = "stable/api",
          .phase = Phase::Calls,
          .summary = "Writes ATen's names, calls and macros for the stable ABI.",
          .why = "PyTorch's own stable form is used where it has one. Any other operator gets a "
                 "function that calls it through the dispatcher.",
          .before = "auto out = at::zeros({n, 3}, points.options());",
          .after = "auto out = torch::stable::new_zeros(points, {n, 3});",
          .limits = "The dispatcher of the stable ABI takes no Scalar and no generator. Only the "
                    "commonest operators with a number are ported.",
          .scope = Scope::Everywhere,
          .observe = observeUses,
          .propose = propose};
}

static const Registration Rules{apiRule};

} // namespace thcm::stable
