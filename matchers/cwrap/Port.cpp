#include "matchers/core/Drafts.h"
#include "matchers/cwrap/Change.h"
#include "matchers/cwrap/Marks.h"
#include "matchers/cwrap/NativeFiles.h"

#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"

namespace thcm::cwrap {
namespace {

using llvm::Error;

Error checkPlace(const Framework &framework, const Operator &op) {
  if (framework.declarations.natives.empty() ||
      llvm::any_of(op.blocks, [](const Block *block) { return !block->name.starts_with("_th"); }))
    return obstacle(
        "its block is itself ATen's interface, with no native function to dispatch from");
  if (!clang::isValidAsciiIdentifier(nativeName(op.name)))
    return obstacle("its name is not an identifier");
  for (StringRef extension : {".cu", ".h"})
    if (std::string path = framework.pathFor(op, extension); framework.tree.find(path))
      return obstacle(path + " is in the way");
  return Error::success();
}

/// The dtypes that the runtime's own operations take, and this tree's operator does not.
void noteMoreDtypes(const Framework &framework, const Operator &op, Change &change) {
  if (!op.copier && op.name != "equal" && op.name != "neg")
    return;
  Dtypes kept = op.copier ? copyDtypes(framework) : op.options.front().dtypes;
  std::vector<std::string> more;
  for (const Dtype &dtype : allDtypes())
    if (!kept.contains(&dtype) && (op.name != "neg" || dtype.name != "Bool"))
      more.push_back(dtype.name.lower());
  if (!more.empty())
    change.notes.push_back("the runtime could also take " + llvm::join(more, ", "));
}

/// An operator's new source, or else why it has none.
struct Translation {
  std::string source, obstacle;
  /// Why Clang has not accepted the source, if it has not.
  std::string doubt;
};

Translation translated(const Framework &framework, const Operator &op) {
  auto source = nativeSource(framework, op);
  if (!source) {
    std::string kind = kindOfWork(op), detail = toString(source.takeError());
    return {.obstacle = kind.empty() ? detail : "it is " + kind + " (" + detail + ")"};
  }
  return {*source, toString(checkPlace(framework, op))};
}

/// All are parsed together, which costs little more than one.
std::map<const Operator *, Translation> translateAll(RuleContext &context,
                                                     const Framework &framework,
                                                     ArrayRef<const Operator *> operators) {
  std::map<const Operator *, Translation> all;
  std::map<const Operator *, const SourceFile *> sources;
  Drafts drafts{.root = framework.library.root, .observe = observeApplies};
  for (const Operator *op : operators) {
    if (!op->hasCuda())
      continue;
    all[op] = translated(framework, *op);
    if (!all[op].obstacle.empty())
      continue;
    drafts.files.push_back(std::make_shared<SourceFile>(framework.pathFor(*op, ".h"),
                                                        nativeHeader(*op), Language::Header));
    drafts.files.push_back(std::make_shared<SourceFile>(framework.pathFor(*op, ".cu"),
                                                        all[op].source, Language::Cuda));
    sources[op] = drafts.files.back().get();
  }
  ParsedDrafts parsed = sources.empty() ? ParsedDrafts() : context.parse(drafts);
  for (auto [op, source] : sources)
    if (all[op].doubt = parsed.doubts[source->path]; all[op].doubt.empty())
      all[op].source = withMarks(*source, parsed.facts);
  return all;
}

/// Fills in `finding` and `change`, or says why the operator stays.
Error port(const Framework &framework, const Operator &op, const Translation &translation,
           Finding &finding, Change &change) {
  if (!translation.obstacle.empty())
    return obstacle(translation.obstacle);
  if (Error error = (op.copier ? forwardCopies : repointCallers)(framework, op, change))
    return error;
  change.ported.insert(&op);
  retireBlocks(op, change);
  retireDefinitions(framework, op, change);
  noteMoreDtypes(framework, op, change);
  bool isExact = updateBuild(framework, op, change) && translation.doubt.empty();
  if (!translation.doubt.empty())
    change.notes.push_back("the new source is unchecked (" + translation.doubt +
                           "), so build it; its functors get real addresses, which is slower");

  std::string path = framework.pathFor(op, ".cu");
  finding.edits = std::exchange(change.edits, {});
  finding.edits.push_back({path, {}, translation.source});
  finding.edits.push_back({framework.pathFor(op, ".h"), {}, nativeHeader(op)});
  finding.needs.push_back(
      {{path, static_cast<unsigned>(translation.source.find("using namespace"))},
       "tensoriter/native.cuh"});
  std::string message = op.name + " is now native, in " + path;
  for (const std::string &note : std::exchange(change.notes, {}))
    message += "; " + note;
  isExact ? finding.exact(message) : finding.review(message);
  return Error::success();
}

/// One finding for each block. The first with a CUDA side has all the edits.
void report(RuleContext &context, const Framework &framework, const Operator &op,
            const Translation &translation, Change &change) {
  Finding outcome;
  if (op.hasCuda()) {
    Finding finding = findingFor(op);
    Change attempt = change;
    if (Error error = port(framework, op, translation, finding, attempt))
      finding.manual(op.name + " is not ported: " + toString(std::move(error)) +
                     "; write its native CUDA function by hand");
    context.report(std::move(finding));
    outcome = context.findings().back();
    if (outcome.isPorted())
      change = std::move(attempt);
  }
  for (const Block *block : op.blocks) {
    Finding finding = findingAt(*block);
    finding.status = outcome.status;
    finding.message =
        block->name + (outcome.isPorted() ? " is ported with " : " stays with ") + op.name;
    if (block->options.empty())
      finding.hazard(block->name + " has no CUDA side, and is left as it is");
    if (finding.where() != outcome.where())
      context.report(std::move(finding));
  }
}

/// What to say about a name that is no operator. Nothing, if an earlier run ported it.
std::string complaint(const Framework &framework, StringRef name) {
  constexpr size_t Shown = 3;
  if (framework.tree.find(framework.pathFor({.name = name.str()}, ".cu")))
    return "";
  for (const Fault &fault : framework.declarations.faults)
    if (fault.file->slice(fault.extent).contains("_th_" + name.str()))
      return "";
  std::vector<StringRef> known;
  known.reserve(framework.operators.size());
  for (const Operator &op : framework.operators)
    known.push_back(op.name);
  std::ranges::sort(known, {},
                    [&](StringRef other) { return std::pair(other.edit_distance(name), other); });
  known.resize(std::min(known.size(), Shown));
  bool isNative = llvm::any_of(framework.declarations.natives,
                               [&](auto &function) { return function.name().rtrim('_') == name; });
  return ("no cwrap block or nn.yaml entry is called '" + name + "'" +
          (isNative ? ", which is a native function already" : "") + "; the nearest are '" +
          llvm::join(known, "', '") + "', and 'thc-migrate scan --rules cwrap' lists all")
      .str();
}

void propose(RuleContext &context) {
  if (!Framework::isIn(context.tree())) {
    if (!context.operators().empty())
      context.refuse("--op needs a tree with a .cwrap file, such as PyTorch's aten folder");
    return;
  }
  Framework framework(context.tree(), context.declarations());
  std::set<const Operator *> chosen;
  for (const std::string &name : context.operators())
    if (const Operator *op = framework.find(name))
      chosen.insert(op);
    else if (std::string why = complaint(framework, name); !why.empty())
      return context.refuse(why);

  for (const Fault &fault : framework.declarations.faults) {
    Finding finding{.file = fault.file->path, .range = {fault.offset, fault.offset}};
    context.report(finding.manual("this declaration is malformed: " + fault.cause +
                                  "; mend it and run again"));
  }
  std::vector<const Operator *> operators;
  for (const Operator &op : framework.operators)
    if (context.operators().empty() || chosen.contains(&op))
      operators.push_back(&op);
  auto translations = translateAll(context, framework, operators);
  Change change;
  for (const Operator *op : operators)
    report(context, framework, *op, translations[op], change);
}

} // namespace

static Rule operatorRule() {
  return {
      .name = "cwrap/operator",
      .phase = Phase::Prune,
      .summary = "Moves a pointwise operator's CUDA side from cwrap and THC to a native function.",
      .why =
          "One change adds native functions that keep what the generated wrappers did, repoints "
          "the dispatch lines and the C++ callers, takes CUDA out of the blocks, and deletes what "
          "THC no longer needs. Every block gets a finding, so a scan is the work list. Choose "
          "operators with --op NAME.",
      .before = "- func: equal(Tensor self, Tensor other) -> bool\n"
                "  dispatch:\n"
                "    CPU: legacy::cpu::_th_equal\n"
                "    CUDA: legacy::cuda::_th_equal",
      .after = "- func: equal(Tensor self, Tensor other) -> bool\n"
               "  dispatch:\n"
               "    CPU: legacy::cpu::_th_equal\n"
               "    CUDA: cuda_equal",
      .limits =
          "An operator is ported whole or not at all, and only if its functions are checks, a "
          "resize and pointwise applies. The new source needs C++17. It is parsed over a small "
          "ATen of our own, and 'verify --op NAME' runs it. Callers outside the tree are not seen.",
      .scope = Scope::Everywhere,
      .propose = propose,
  };
}

static const Registration Rules{operatorRule};

} // namespace thcm::cwrap
