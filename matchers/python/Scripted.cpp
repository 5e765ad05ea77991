#include "matchers/python/Scripted.h"

#include "matchers/core/Yaml.h"
#include "matchers/python/Facts.h"
#include "matchers/user/Rules.h"

#include "llvm/ADT/AddressRanges.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

namespace thcm::python {
namespace {

/// Each rule's name and its docstring.
constexpr std::pair<StringRef, StringRef> Docstrings[] = {
#include "Docstrings.inc"
};

bool isScripted(StringRef rule) {
  return llvm::is_contained(llvm::make_first_range(Docstrings), rule) ||
         llvm::any_of(user::rules(), [&](const Rule &own) { return own.name == rule; });
}

/// The code that other rules have replaced, such as most of an ffi build script.
llvm::StringMap<llvm::AddressRanges> replacedCode(const RuleContext &context) {
  llvm::StringMap<llvm::AddressRanges> replaced;
  for (const Finding &finding : context.findings()) {
    if (isScripted(finding.rule))
      continue;
    for (const Edit &edit : finding.edits)
      replaced[edit.file].insert({edit.range.begin, edit.range.end});
    for (const Move &move : finding.moves)
      if (move.to.empty())
        replaced[move.from].insert({0, UINT_MAX});
  }
  return replaced;
}

void addNeeds(RuleContext &context) {
  std::set<std::pair<StringRef, Location>> ported;
  for (const Finding &finding : context.findings())
    if (finding.isPorted() && isScripted(finding.rule))
      ported.emplace(finding.rule, finding.where());
  for (const Location &where : context.facts().places<Proposal>()) {
    // At one place, imports come before the classes that use them.
    std::set<std::tuple<unsigned, bool, std::string>> needs;
    for (const Proposal &proposal : context.facts().at<Proposal>(where))
      if (ported.contains({proposal.rule, {where.file, proposal.range.begin}}))
        for (const Edit &need : proposal.needs)
          needs.emplace(need.range.begin, need.text.starts_with("class "), need.text);
    if (needs.empty())
      continue;
    unsigned first = std::get<0>(*needs.begin());
    Finding finding{.file = where.file, .range = {first, first}};
    for (const auto &[offset, isClass, text] : needs)
      finding.insert(offset, text);
    context.report(finding.exact("adds what the port of this file uses"));
  }
}

} // namespace

void reportProposals(RuleContext &context, StringRef rule) {
  llvm::StringMap<llvm::AddressRanges> replaced = replacedCode(context);
  auto isGone = [&](StringRef file, Range range) {
    return replaced[file].contains({range.begin, std::max(range.end, range.begin + 1)});
  };
  for (const Location &where : context.facts().places<Proposal>()) {
    for (const Proposal &proposal : context.facts().at<Proposal>(where)) {
      if (proposal.rule != rule)
        continue;
      Finding finding{.file = where.file,
                      .range = proposal.range,
                      .status = proposal.status,
                      .message = proposal.message};
      for (const Edit &edit : proposal.edits)
        if (!isGone(edit.file, edit.around.value_or(edit.range)))
          finding.edits.push_back(edit);
      if (!finding.edits.empty() || !isGone(where.file, proposal.range))
        context.report(std::move(finding));
    }
  }
}

bool usesPyTorch(const Tree &tree) {
  static const llvm::Regex Import("(import ([A-Za-z0-9_. ]*, *)*|from) *torch");
  return !tree.holdsThc() && llvm::any_of(tree.files(), [](const SourceFile &file) {
    return file.language == Language::Python && Import.match(file.text);
  });
}

ArrayRef<Rule> scriptedRules() {
  static llvm::BumpPtrAllocator texts;
  static const std::vector<Rule> Rules = [] {
    std::vector<Rule> rules;
    for (auto [name, docstring] : Docstrings) {
      SourceFile file(name.str(), docstring.str(), Language::Yaml);
      std::vector<Fault> faults;
      std::optional<Yaml> about =
          readYaml(file, {0, static_cast<unsigned>(file.text.size())}, faults);
      if (!about)
        llvm::reportFatalInternalError("the docstring of " + name + ": " + faults.front().cause);
      auto text = [&](StringRef key) {
        return llvm::StringSaver(texts).save(about->get(key).trim());
      };
      rules.push_back(
          {.name = name,
           .phase = Phase::Python,
           .summary = text("summary"),
           .why = text("why"),
           .before = text("before"),
           .after = text("after"),
           .limits = text("limits"),
           .scope = Scope::Everywhere,
           .propose = [name](RuleContext &context) { reportProposals(context, name); }});
    }
    return rules;
  }();
  return Rules;
}

static Rule importRule() {
  return {.name = "python/import",
          .phase = Phase::PythonImports,
          .summary = "Adds the imports, and the base class, that ported Python uses.",
          .why = "Several findings may need one line, and any of them may be suppressed.",
          .before = "import collections\n"
                    "is_list = isinstance(x, collections.Sequence)",
          .after = "import collections\n"
                   "import collections.abc\n"
                   "is_list = isinstance(x, collections.abc.Sequence)",
          .scope = Scope::Everywhere,
          .selection = Selection::Always,
          .propose = addNeeds};
}

static const Registration Rules{importRule}, ScriptedRules(scriptedRules);

} // namespace thcm::python
