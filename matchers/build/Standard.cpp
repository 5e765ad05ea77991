// A build that pins an old C++ standard.
#include "matchers/build/Standard.h"

#include "matchers/build/Architectures.h"
#include "matchers/build/Edits.h"
#include "matchers/build/Macros.h"
#include "matchers/core/Rule.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

namespace thcm::build {
namespace {

unsigned versionOf(StringRef name) {
  unsigned number = 0;
  name.getAsInteger(10, number);
  return llvm::StringSwitch<unsigned>(name)
      .Case("98", 3)
      .Case("0x", 11)
      .Case("1y", 14)
      .Case("1z", 17)
      .Cases({"2a", "2b", "2c"}, 20)
      .Default(number);
}

/// At the start of a unit that was parsed with a PyTorch whose headers need C++20.
struct NeedsCxx20 {
  static constexpr StringRef Kind = "build/needs-cxx20";
  void fields(auto &) {}
};

void observe(const ParsedUnit &unit, Facts &facts) {
  constexpr unsigned FirstOnCxx20 = 214;
  const clang::SourceManager &sources = unit.ast().getSourceManager();
  if (valueOfMacro(unit, "TORCH_VERSION_MAJOR") * 100 + valueOfMacro(unit, "TORCH_VERSION_MINOR") >=
      FirstOnCxx20)
    if (auto start = unit.spelled(sources.getLocForStartOfFile(sources.getMainFileID())))
      facts.add(*start, NeedsCxx20{});
}

struct Reach {
  std::vector<const SourceFile *> sources;
  /// Whether PyTorch passes a standard of its own wherever the pin applies.
  bool hasDefault = true;
};

/// A CMake file's flags also reach the targets of the folders below it.
Reach reachOf(const Tree &tree, ArrayRef<Script> scripts, const Script &script, const Word &word) {
  Reach reach;
  auto add = [&](const Script &owner, const Target &target) {
    llvm::append_range(reach.sources, possibleSources(tree, owner, target));
    reach.hasDefault &= target.isBuiltByTorch();
  };
  for (auto [index, target] : llvm::enumerate(script.targets))
    if (word.targets.empty() || llvm::is_contained(word.targets, index))
      add(script, target);
  auto isCMake = [&](const Script &one) { return tree.file(one.path).language == Language::CMake; };
  bool hasTargets = !script.targets.empty();
  for (const Script &other : scripts)
    if (isCMake(script) && isCMake(other) && isUnder(other.path, folderOf(tree, script)))
      for (const Target &target : other.targets) {
        add(other, target);
        hasTargets = true;
      }
  if (!hasTargets)
    add(script, {.kind = Target::Kind::Commands, .hasUnknownSources = true});
  return reach;
}

using Files = llvm::DenseSet<const SourceFile *>;

/// The units that hold a file for which the port needs a header that passes the test.
Files unitsNeeding(const RuleContext &context, bool (*test)(const Need &)) {
  Files users, mains;
  for (const Finding &finding : context.findings())
    for (const Need &need : finding.needs)
      if (test(need))
        users.insert(context.tree().find(need.use.file));
  for (const Unit &unit : context.tree().units())
    if (llvm::any_of(unit.files, [&](auto *file) { return users.contains(file); }))
      mains.insert(unit.main);
  return mains;
}

/// Lifts the pins below `standard` that reach one of `units`, which `who` needs it in. Those near
/// the units that need a later one are left for these, and so are those from `spared` on.
void liftPins(RuleContext &context, const Files &units, unsigned standard, StringRef who,
              const Files &needLater = {}, unsigned spared = UINT_MAX) {
  if (units.empty())
    return;
  const Tree &tree = context.tree();
  std::vector<Script> scripts = scriptsOf(context);
  std::string number = std::to_string(standard), why = (who + " needs C++" + number).str();
  auto needsIt = [&](const SourceFile *source) { return units.contains(source); };
  std::set<Location> seen;
  for (const Finding &finding : context.findings())
    seen.insert(finding.where());
  auto lift = [&](const Script &script, const WordList &list) {
    const SourceFile &file = tree.file(script.path);
    // Neighbours share a separator, so one finding removes all the pins of a list.
    std::vector<Range> removed;
    Finding removal{.file = file.path};
    size_t spare = list.separator.empty() ? 0 : list.words.size() - !list.mayBeEmpty;
    for (const Pin &pin : pinsIn(list)) {
      const Word &word = pin.words.back();
      Finding finding{.file = file.path, .range = word.range};
      if (pin.version >= std::min(standard, spared) || !seen.insert(finding.where()).second ||
          context.isEdited(finding.where()))
        continue;
      Reach reach = reachOf(tree, scripts, script, word);
      if (!needLater.empty() &&
          (reach.hasDefault || llvm::none_of(reach.sources, needsIt) ||
           llvm::any_of(reach.sources, [&](auto *source) { return needLater.contains(source); })))
        continue;
      if (!reach.hasDefault && llvm::none_of(reach.sources, needsIt)) {
        StringRef folder = folderOf(tree, script);
        if (llvm::any_of(units, [&](auto *unit) { return isUnder(unit->path, folder); }))
          context.report(finding.hazard(word.text + " stays, as it seems to reach no code that " +
                                        "includes " + who + "; if it does, make it C++" + number));
      } else if (word.range.empty()) {
        context.report(finding.manual(why + "; raise the standard in " + word.text));
      } else if (reach.hasDefault && pin.isPlain && pin.words.size() <= spare &&
                 areAdjacent(file, pin.words)) {
        removal.range = removed.empty() ? word.range : removal.range;
        removed.push_back(itemsOf(pin.words));
        spare -= pin.words.size();
      } else {
        finding.replace(pin.digits(), number);
        editEchoes(context, finding, pin.words);
        context.report(
            finding.exact("raised the standard from " + file.slice(pin.digits()) + ", as " + why));
      }
    }
    removeItems(removal, file, removed, rejectedArchitectures(list, context.baseline()));
    if (!removed.empty())
      context.report(removal.exact("removed a pin that overrides the standard that PyTorch needs"));
  };
  for (const Script &script : scripts)
    for (const WordList &list : script.lists)
      lift(script, list);
}

void proposeForTorch(RuleContext &context) {
  const Tree &tree = context.tree();
  if (tree.holdsThc())
    return;
  Files units = unitsNeeding(context, [](const Need &need) { return isTorchHeader(need.header); });
  for (const Unit &unit : tree.units())
    if (unit.usesTorch)
      units.insert(unit.main);
  Files onThrust;
  for (const Unit &unit : tree.units())
    if (!units.contains(unit.main) && context.covers(*unit.main) && includesCccl(tree, unit))
      onThrust.insert(unit.main);
  liftPins(context, onThrust, RuntimeStandard, "today's Thrust", units);
  // A tree that builds as it is stays as it is.
  const bool keepsCxx17 = isCurrent(context) && context.facts().places<NeedsCxx20>().empty();
  liftPins(context, units, standardFor(context.baseline()), "today's PyTorch", {},
           keepsCxx17 ? RuntimeStandard : UINT_MAX);
}

void proposeForRuntime(RuleContext &context) {
  // Reading every build file would take a third of a quick scan.
  if (!context.parsed())
    return;
  liftPins(context, unitsNeeding(context, [](const Need &need) { return need.isBundled(); }),
           RuntimeStandard, "the bundled runtime");
}

Files unitsOnCxx17(const RuleContext &context) {
  Files mains = unitsNeeding(context, [](const Need &need) { return need.isBundled(); });
  for (const Finding &finding : context.findings())
    for (const Unit &unit : context.tree().units())
      if (finding.change == Change::Templates && finding.isPorted() &&
          unit.files.contains(context.tree().find(finding.file)))
        mains.insert(unit.main);
  return mains;
}

void proposeForOlderTorch(RuleContext &context) {
  if (!defaultsToCxx14(context.baseline()))
    return;
  const Tree &tree = context.tree();
  const Files units = unitsOnCxx17(context);
  const StringRef why = "the port needs C++17, and PyTorch before 2.1 compiles as C++14";
  for (const Location &where : context.facts().places<Script>()) {
    const Script script = context.facts().at<Script>(where).front();
    const char quote = pythonString(tree.file(script.path), "").front();
    std::string items = Cxx17IfOld.str();
    std::ranges::replace(items, '"', quote);
    bool hasTorch = llvm::is_contained(script.imported, "torch");
    std::set<unsigned> calls;
    for (const Target &target : script.targets) {
      if (!target.isBuiltByTorch() ||
          llvm::none_of(possibleSources(tree, script, target),
                        [&](const SourceFile *source) { return units.contains(source); }) ||
          !calls.insert(target.range.begin).second)
        continue;
      Finding finding{.file = script.path, .range = target.range};
      if (target.flagSlot.empty() || (!hasTorch && script.importSlot.empty())) {
        context.report(finding.manual(why + "; give both compilers " + items));
        continue;
      }
      if (!std::exchange(hasTorch, true))
        fill(finding, script.importSlot, "import torch");
      fill(finding, target.flagSlot, items);
      context.report(finding.exact(why));
    }
  }
}

} // namespace

std::vector<Pin> pinsIn(const WordList &list) {
  static const llvm::Regex Flag(R"((^|[=,:>])(--?std=|/std:|-std:)(c|gnu)\+\+([0-9][0-9a-z]))"),
      Bare(R"(^((c|gnu)\+\+)?([0-9][0-9a-z])$)");
  std::vector<Pin> pins;
  ArrayRef<Word> words = list.words;
  for (size_t i = 0; i < words.size(); ++i) {
    StringRef text = words[i].text;
    auto follows = [&](size_t at, std::initializer_list<StringRef> names) {
      return at > 0 && llvm::is_contained(names, words[at - 1].text);
    };
    llvm::SmallVector<StringRef> parts;
    size_t first = i - follows(i, {"-std", "--std"});
    bool isValue = first != i || list.role == Role::Standard;
    if (!(text.contains("std") && Flag.match(text, &parts)) &&
        !(isValue && Bare.match(text, &parts)))
      continue;
    first -= follows(first, {"-Xcompiler", "--compiler-options"});
    pins.push_back({words.slice(first, i - first + 1), versionOf(parts.back()),
                    static_cast<unsigned>(parts.back().begin() - text.begin()),
                    list.role == Role::Flags && parts[0] == text && !text.contains("gnu")});
  }
  return pins;
}

unsigned pinnedStandard(const Tree &tree, ArrayRef<Script> scripts, const SourceFile &source) {
  unsigned latest = 0;
  for (const Script &script : scripts)
    for (const WordList &list : script.lists)
      for (const Pin &pin : pinsIn(list))
        if (llvm::is_contained(reachOf(tree, scripts, script, pin.words.back()).sources, &source))
          latest = std::max(latest, pin.version);
  return latest;
}

static Rule standardRule() {
  return {.name = "build/cxx-standard",
          .phase = Phase::Build,
          .summary = "Removes or raises a C++ standard that is too old for PyTorch.",
          .why = "PyTorch passes the standard that its headers need, unless the build names one. "
                 "PyTorch 2.11 needs C++17, and 2.14 needs C++20.",
          .before = "extra_compile_args=['-O3', '-std=c++14']",
          .after = "extra_compile_args=['-O3']",
          .limits =
              "C++17 stays in a tree whose code needs no port, if the installed PyTorch takes it. "
              "Where PyTorch passes no standard, as in CMake and make, or where the flag "
              "cannot be taken out, it is raised to C++20, or to C++17 under --min-torch. A "
              "pin that reaches no PyTorch "
              "code stays, and is reported if there is some under its folder.",
          .observe = observe,
          .propose = proposeForTorch};
}

static Rule runtimeStandardRule() {
  return {.name = "build/runtime-standard",
          // It takes the pins that the build's own phase has left.
          .phase = Phase::Hazards,
          .summary = "Raises the C++ standard of a build that now compiles the bundled runtime.",
          .why = "The runtime's headers need C++17.",
          .before = "list(APPEND CUDA_NVCC_FLAGS -std=c++11)",
          .after = "list(APPEND CUDA_NVCC_FLAGS -std=c++17)",
          .limits = "The host compiler's pins in the same build are raised too, since CMake hands "
                    "them on to nvcc.",
          .scope = Scope::Everywhere,
          .selection = Selection::Always,
          .propose = proposeForRuntime};
}

static Rule olderTorchRule() {
  return {.name = "build/older-torch",
          .phase = Phase::Hazards,
          .summary = "Under --min-torch, asks a PyTorch before 2.1 for C++17.",
          .why = "Those compile extensions as C++14, and the copied headers and ported generic "
                 "files need C++17.",
          .limits = "A build whose flags only running it could tell is reported.",
          .selection = Selection::Always,
          .propose = proposeForOlderTorch};
}

static const Registration Rules{standardRule, runtimeStandardRule, olderTorchRule};

} // namespace thcm::build
