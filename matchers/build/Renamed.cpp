#include "matchers/build/Script.h"
#include "matchers/core/Rule.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

namespace thcm::build {
namespace {

bool isInPath(char c) { return llvm::isAlnum(c) || StringRef("_-./*").contains(c); }

/// The words outside comments that end in ".c".
std::vector<Range> cSourcesIn(const SourceFile &file) {
  std::vector<Range> words;
  StringRef text = file.text;
  for (size_t at = text.find(".c"); at != StringRef::npos; at = text.find(".c", at + 2)) {
    Range word{static_cast<unsigned>(at), static_cast<unsigned>(at + 2)};
    while (word.begin > 0 && isInPath(text[word.begin - 1]))
      --word.begin;
    if (!isInPath(file.text[word.end]) &&
        !file.slice({file.lineAt(word.begin).begin, word.begin}).contains('#'))
      words.push_back(word);
  }
  return words;
}

void portScript(RuleContext &context, const Script &script, const std::set<std::string> &renamed) {
  const Tree &tree = context.tree();
  const SourceFile &file = tree.file(script.path);
  for (Range word : cSourcesIn(file)) {
    // What stands before the word may be a variable with the rest of its path.
    StringRef tail = file.slice(word).rsplit("./").second;
    tail = (tail.empty() ? file.slice(word) : tail).ltrim('/');
    bool isPattern = tail.contains('*');
    auto isMeant = [&](const std::string &source) {
      return isUnder(source, folderOf(tree, script)) &&
             (isPattern || ("/" + source).ends_with("/" + tail.str()));
    };
    if (llvm::none_of(renamed, isMeant) || context.isEdited({file.path, word.begin}))
      continue;
    Finding finding{.file = file.path, .range = word, .group = TreeWide};
    bool someStay = llvm::any_of(tree.units(), [&](const Unit &unit) {
      const std::string &source = unit.main->path;
      return source.ends_with(".c") && !renamed.contains(source) && isMeant(source);
    });
    if (someStay) {
      context.report(
          finding.manual("some of the sources that this may mean are .cpp files now, and "
                         "some are not; name both kinds"));
    } else if (!isPattern || !StringRef(file.text).contains(file.slice(word).str() + "pp")) {
      finding.insert(word.end, "pp");
      context.report(finding.exact("now names the renamed source"));
    }
  }
}

void propose(RuleContext &context) {
  std::set<std::string> renamed, gone;
  for (const Finding &finding : context.findings())
    for (const Move &move : finding.moves)
      (move.to == move.from + "pp" ? renamed : gone).insert(move.from);
  if (renamed.empty())
    return;
  for (const Script &script : scriptsOf(context))
    if (!gone.contains(script.path) && !script.targets.empty())
      portScript(context, script, renamed);
}

} // namespace

static Rule renamedSourceRule() {
  return {.name = "build/renamed-source",
          .phase = Phase::Build,
          .summary = "Gives a build file the new names of the C sources that became C++.",
          .why = "cxx/rename moves each to .cpp, and the build would no longer find it.",
          .before = "add_library(ops src/pool.c)",
          .after = "add_library(ops src/pool.cpp)",
          .limits = "Only a name that the file writes out is found. A Makefile's rule for C stays "
                    "one for C's compiler.",
          .propose = propose};
}

static const Registration Rules{renamedSourceRule};

} // namespace thcm::build
