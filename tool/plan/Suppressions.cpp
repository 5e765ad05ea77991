#include "tool/plan/Suppressions.h"

#include "matchers/core/Place.h"
#include "tool/census/RuleSet.h"
#include "tool/support/Nearest.h"

#include "llvm/ADT/StringExtras.h"

namespace thcm {
namespace {

constexpr StringRef Marker = "thc-migrate:";
constexpr StringRef ThisLine = "ignore", NextLine = "ignore-next-line", Begin = "ignore-begin",
                    End = "ignore-end";
constexpr Range WholeFile{0, UINT_MAX};

bool isInComment(const SourceFile &file, unsigned offset) {
  if (!file.isCode())
    return file.slice({file.lineAt(offset).begin, offset}).rtrim().ends_with("#");
  size_t token = file.tokenAt(offset);
  return token == file.tokens.size() || !file.tokens[token].contains(offset);
}

bool names(ArrayRef<std::string> rules, StringRef rule) {
  return rules.empty()
             ? !findRule(rule)->isGrave
             : llvm::is_contained(rules, rule) || llvm::is_contained(rules, rule.split('/').first);
}

/// The names in "(a, b)", if `text` starts with a bracket.
Expected<std::vector<std::string>> rulesIn(StringRef text) {
  std::vector<std::string> rules;
  if (!text.consume_front("("))
    return rules;
  if (!text.contains(')'))
    return fail("the list of rules has no ')'");
  for (StringRef name : llvm::split(text.split(')').first, ','))
    rules.push_back(name.trim().str());
  if (Error error = selectRules(rules).takeError())
    return error;
  return rules;
}

} // namespace

Error Suppressions::readComments(const SourceFile &file) {
  std::vector<Region> open;
  auto malformed = [&](unsigned offset, const llvm::Twine &why) {
    return fail(placeOf(file, offset) + ": " + why);
  };
  for (size_t at = 0; (at = file.text.find(Marker, at)) != std::string::npos; ++at) {
    Range line = file.lineAt(at);
    StringRef rest = file.slice({static_cast<unsigned>(at + Marker.size()), line.end}).ltrim();
    StringRef word = rest.take_while([](char c) { return llvm::isAlpha(c) || c == '-'; });
    if (!word.starts_with(ThisLine) || !isInComment(file, at))
      continue;
    if (const std::array known{ThisLine, NextLine, Begin, End}; !llvm::is_contained(known, word))
      return malformed(at, "no comment is called '" + word + "'" + didYouMean(word, known));
    auto rules = rulesIn(rest.drop_front(word.size()));
    if (!rules)
      return malformed(at, toString(rules.takeError()));
    if (word == End && open.empty())
      return malformed(at, "this ignore-end has no ignore-begin; remove it, or add one");

    if (word == Begin)
      open.push_back({line, std::move(*rules)});
    else if (word == End)
      regions[file.path].push_back({{open.back().range.begin, line.end}, open.back().rules});
    else
      regions[file.path].push_back({word == NextLine ? file.lineAt(line.end) : line, *rules});
    if (word == End)
      open.pop_back();
  }
  if (!open.empty())
    return malformed(open.back().range.begin, "this ignore-begin has no ignore-end; add one");
  return Error::success();
}

Expected<Suppressions> Suppressions::read(const Tree &tree, const Excludes &excludes) {
  Suppressions all;
  for (const SourceFile &file : tree.files())
    if (excludes.match(file.path))
      all.regions[file.path].push_back({WholeFile});
    else if (Error error = all.readComments(file))
      return error;
  return all;
}

bool Suppressions::cover(StringRef rule, const Location &where) const {
  auto found = regions.find(where.file);
  return found != regions.end() && llvm::any_of(found->second, [&](const Region &region) {
           return region.range.contains(where.offset) && names(region.rules, rule);
         });
}

std::optional<Location> Suppressions::firstChange(const Finding &finding) const {
  for (const Edit &edit : finding.edits)
    if (auto found = regions.find(edit.file); found != regions.end())
      for (const Region &region : found->second)
        if (region.range.overlaps(edit.range) && names(region.rules, finding.rule))
          return Location{edit.file, std::max(edit.range.begin, region.range.begin)};
  return std::nullopt;
}

} // namespace thcm
