#include "tool/plan/Propose.h"

#include "matchers/api/Table.h"
#include "matchers/core/Declarations.h"
#include "matchers/core/PipelineRules.h"
#include "matchers/core/Place.h"

#include "llvm/ADT/AddressRanges.h"

namespace thcm {
namespace {

enum class Fate { Open, Reported, Held, Ported, Removed };

/// The ends of ranges that do not overlap.
using Disjoint = std::set<std::pair<unsigned, unsigned>>;

bool overlaps(const Disjoint &ranges, Range range) {
  // Only the last one that starts before the range's end can overlap it.
  auto next = ranges.lower_bound({range.end, 0});
  return next != ranges.begin() &&
         range.overlaps({std::prev(next)->first, std::prev(next)->second});
}

class Proposer final : public RuleContext {
public:
  Proposer(const Tree &tree, const Census &census, const RuleSet &rules, const Facts *facts,
           const Vetoes &vetoes, const Suppressions &suppressions, DraftParser parser)
      : theTree(tree), census(census), rules(rules), known(facts), vetoes(vetoes),
        suppressions(suppressions), parser(parser) {}

  Expected<std::vector<Finding>> run() {
    std::multimap<Phase, const Rule *> byPhase;
    for (const Rule *rule : rules)
      byPhase.emplace(rule->phase, rule);
    for (const Rule *rule : llvm::make_second_range(byPhase)) {
      current = rule;
      if (rule->propose)
        rule->propose(*this);
      if (!refusal.empty())
        return fail(refusal);
    }
    for (const SourceFile &file : theTree.files())
      for (const Sighting &sighting : census.in(file))
        if (fates.lookup(&sighting) == Fate::Open)
          reportLeftover(sighting);
    return std::move(all);
  }

  const Tree &tree() const override { return theTree; }
  const Facts &facts() const override { return known ? *known : noFacts; }
  const DeclarationIndex &declarations() const override { return declared; }
  bool parsed() const override { return known != nullptr; }
  ArrayRef<Finding> findings() const override { return all; }
  ArrayRef<std::string> operators() const override { return rules.operators; }
  std::optional<unsigned> era() const override { return rules.era; }
  Baseline baseline() const override { return rules.baseline; }
  void refuse(const llvm::Twine &why) override { refusal = why.str(); }
  bool covers(const SourceFile &file) const override { return census.covers(*current, file); }

  const Brackets &brackets() const override { return rewritten; }
  std::optional<Origin> originOf(const SourceFile &file, Range name) const override {
    return census.originOf(facts(), file, name);
  }

  bool makes(Change change, const SourceFile &file) const override {
    const Rule *rule = rules.making(change);
    return rule && census.covers(*rule, file);
  }

  std::vector<Mention> mentions() const override {
    std::vector<Mention> found;
    for (const SourceFile &file : theTree.files())
      for (const Sighting &sighting : census.in(file))
        if (sighting.rule == current &&
            !llvm::is_contained({Fate::Held, Fate::Removed}, fates.lookup(&sighting)))
          found.push_back(sighting.mention);
    return found;
  }

  std::vector<Mention> unported(const SourceFile &file) const override {
    std::vector<Mention> found;
    for (const Sighting &sighting : census.in(file))
      if (fates.lookup(&sighting) < Fate::Ported)
        found.push_back(sighting.mention);
    return found;
  }

  bool isEdited(const Location &where) const override {
    return overlapsEdit(where.file, {where.offset, where.offset + 1});
  }

  bool isRemoved(const SourceFile &file, Range code) const override {
    auto isInside = [&](unsigned offset) { return overlapsEdit(file.path, {offset, offset}); };
    return isInside(code.begin) || isInside(code.end);
  }

  ParsedDrafts parse(const Drafts &drafts) override {
    if (!parser)
      return ParsedDrafts::unparsed(drafts, "this is a quick scan");
    Expected<ParsedDrafts> parsed = parser(drafts);
    if (parsed)
      return std::move(*parsed);
    refusal = toString(parsed.takeError());
    return ParsedDrafts::unparsed(drafts, refusal);
  }

  void hold(Finding finding) override {
    settle(theTree.file(finding.file), finding.range, Fate::Held);
    auto [file, range] = std::pair(finding.file, finding.range);
    finding.isHeld = true;
    report(std::move(finding));
    held[file].insert({range.begin, range.end});
  }

  bool isHeld(const Location &where) const override {
    auto ranges = held.find(where.file);
    return ranges != held.end() && ranges->second.contains(where.offset);
  }

  void report(Finding finding) override {
    if (isHeld(finding.where()))
      return;
    finding.rule = current->name;
    finding.change = current->makes;
    if (std::optional<std::string> why = objection(finding))
      finding.manual(*why);
    if (finding.status != Status::Hazard)
      settle(theTree.file(finding.file), finding.range,
             finding.isPorted() ? Fate::Ported : Fate::Reported);
    for (const Edit &edit : finding.edits) {
      if (!edit.pieces.empty())
        continue;
      edited[edit.file].emplace(edit.range.begin, edit.range.end);
      if (const SourceFile *file = theTree.find(edit.file))
        settle(*file, edit.range, Fate::Removed);
    }
    rewritten.record(finding);
    all.push_back(std::move(finding));
  }

  void dismiss(const SourceFile &file, Range range) override { settle(file, range, Fate::Ported); }

private:
  void settle(const SourceFile &file, Range range, Fate fate) {
    ArrayRef<Sighting> sightings = census.in(file);
    const Sighting *sighting = llvm::partition_point(
        sightings, [&](const Sighting &seen) { return seen.mention.range().begin < range.begin; });
    for (; sighting != sightings.end() && range.contains(sighting->mention.range()); ++sighting)
      fates[sighting] = std::max(fates[sighting], fate);
  }

  bool overlapsEdit(StringRef file, Range range) const {
    auto ranges = edited.find(file);
    return ranges != edited.end() && overlaps(ranges->second, range);
  }

  std::optional<std::string> objection(const Finding &finding) const {
    if (auto veto = vetoes.findings.find({finding.rule, finding.where()});
        veto != vetoes.findings.end())
      return veto->second;
    if (auto veto = finding.group ? vetoes.groups.find(*finding.group) : vetoes.groups.end();
        veto != vetoes.groups.end())
      return veto->second;
    // Later rules must see that the code stays, so it is dropped from the report only at the end.
    if (suppressions.hide(finding) && finding.isPorted())
      return "suppressed";
    if (std::optional<Location> kept = suppressions.firstChange(finding))
      return "its port would change " + placeOf(theTree, *kept) +
             ", which is suppressed or excluded; port it by hand";
    llvm::StringMap<Disjoint> own;
    for (const Edit &edit : finding.edits) {
      if (auto veto = vetoes.files.find(edit.file); veto != vetoes.files.end())
        return veto->second;
      auto collides = [&](Range range) {
        return overlapsEdit(edit.file, range) || overlaps(own[edit.file], range);
      };
      // A collage may hold other edits, but may not cut one.
      auto cuts = [&](unsigned offset) { return collides({offset, offset}); };
      if (edit.pieces.empty() ? collides(edit.range)
                              : cuts(edit.range.begin) || cuts(edit.range.end))
        return "its edit collides with another; run again to port it";
      if (edit.pieces.empty())
        own[edit.file].emplace(edit.range.begin, edit.range.end);
    }
    return std::nullopt;
  }

  void reportLeftover(const Sighting &sighting) {
    current = sighting.rule ? sighting.rule : findRule(UnportedRule);
    if (!rules.contains(current))
      return;
    StringRef name = sighting.mention.spelling();
    Finding finding = sighting.mention.finding();
    if (sighting.rule)
      report(finding.manual(name + " stands in a form that this rule does not port; write it as " +
                            "'thc-migrate explain " + current->name + "' shows"));
    else
      report(finding.manual("no rule ports " + name + " here; write " +
                            api::table().adviceFor(sighting.mention.name)));
  }

  const Tree &theTree;
  const Census &census;
  const RuleSet &rules;
  const Facts *known;
  const Facts noFacts{};
  const DeclarationIndex declared{known};
  const Vetoes &vetoes;
  const Suppressions &suppressions;
  const DraftParser parser;

  const Rule *current = nullptr;
  std::string refusal;
  std::vector<Finding> all;
  Brackets rewritten;
  llvm::DenseMap<const Sighting *, Fate> fates;
  llvm::StringMap<Disjoint> edited;
  llvm::StringMap<llvm::AddressRanges> held;
};

} // namespace

Expected<std::vector<Finding>> propose(const Tree &tree, const Census &census, const RuleSet &rules,
                                       const Facts *facts, const Vetoes &vetoes,
                                       const Suppressions &suppressions, DraftParser parser) {
  return Proposer(tree, census, rules, facts, vetoes, suppressions, parser).run();
}

} // namespace thcm
