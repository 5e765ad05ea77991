#include "matchers/generic/Half.h"

#include "matchers/core/Calls.h"
#include "matchers/core/Macros.h"
#include "matchers/core/Rule.h"
#include "matchers/generic/Declarations.h"

namespace thcm::generic {
namespace {

constexpr StringRef HalfHeader = "c10/util/Half.h";

bool hasHalfTensors(const SourceFile &file) {
  return StringRef(file.text).contains("THCudaHalfTensor") ||
         llvm::any_of(file.includes, [](const Include &include) {
           return generatedBy(include.header).contains(findDtype("Half"));
         });
}

/// In the order of the tree, so that findings come in one order.
void forEachFile(const RuleContext &context, llvm::function_ref<void(const SourceFile &)> visit) {
  llvm::DenseSet<const SourceFile *> files = filesOnThcHalf(context);
  for (const SourceFile &file : context.tree().files())
    if (files.contains(&file))
      visit(file);
}

/// Where the compiler recorded nothing, as in a macro that is never used: whether `half` may be a
/// type.
bool looksLikeType(const SourceFile &file, size_t token) {
  StringRef before = file.spelling(token - 1), after = file.spelling(token + 1);
  bool isDeclared = file.is(token - 1, tok::raw_identifier) &&
                    llvm::is_contained({"=", ";", "["}, after) && before != "const";
  bool isInPath = file.tokens[token].directive != None && !macroAround(file, token);
  return !isDeclared && !isInPath && !isAccessed(file, token) && !isMacroParameter(file, token) &&
         before != "##" && after != "##";
}

bool namesCudaHalf(const RuleContext &context, const SourceFile &file, size_t token) {
  std::vector<Reference> meanings = referencesAt(context.facts(), file, file.tokens[token]);
  if (meanings.empty())
    return looksLikeType(file, token);
  return llvm::any_of(meanings, [](const Reference &meaning) {
    return meaning.entity == Reference::Type && meaning.origin != Origin::Tree;
  });
}

void retype(RuleContext &context, const SourceFile &file) {
  Finding finding{.file = file.path, .group = TreeWide};
  for (size_t i = 0; i < file.tokens.size(); ++i) {
    // An extension is built without CUDA's conversion from float, and a macro may be given one.
    if (file.spelling(i) == "__half2float" && macroAround(file, i))
      if (std::optional<Call> call = callOf({&file, i, i}); call && call->args.size() == 1)
        finding.wrap(call->args[0], "at::Half(", ")");
    if (isCudaHalf(file.spelling(i)) && !context.isEdited(file.at(i)) &&
        !context.isHeld(file.at(i)) && namesCudaHalf(context, file, i))
      finding.replace(file.tokens[i], "at::Half");
  }
  if (finding.edits.empty())
    return;
  finding.range = finding.edits.front().range;
  finding.need(HalfHeader);
  context.report(finding.exact("half is at::Half throughout this file, as the tensors' dtype is"));
}

/// The last token of the operator's definition, if at::Half has that operator itself.
std::optional<size_t> endOfHalfOperator(const SourceFile &file, size_t keyword) {
  static constexpr StringRef Symbols[] = {
      "+", "-", "*", "/", "+=", "-=", "*=", "/=", "<", "<=", ">", ">=", "==", "!="};
  static constexpr StringRef Words[] = {"half", "__half", "float", "double", "int", "long"};
  std::optional<Call> head = callOf({&file, keyword, keyword + 1});
  if (!head || !llvm::is_contained(Symbols, file.spelling(keyword + 1)))
    return std::nullopt;
  bool takesHalf = false;
  for (Range parameter : head->args) {
    size_t type = file.tokenAt(parameter.begin);
    type += file.spelling(type) == "const";
    if (!llvm::is_contained(Words, file.spelling(type)))
      return std::nullopt;
    takesHalf |= isCudaHalf(file.spelling(type));
  }
  if (!takesHalf)
    return std::nullopt;
  return file.is(head->close + 1, tok::l_brace) ? closingBrace(file, head->close + 1)
                                                : head->close + 1;
}

void removeOperators(RuleContext &context, const SourceFile &file) {
  Finding finding{.file = file.path, .group = TreeWide};
  std::vector<Range> lines;
  for (const Declared &declared : context.declarations().of(file))
    if (size_t name = declared.nameFirst; file.spelling(name) == "operator" &&
                                          !context.isEdited(file.at(name)) &&
                                          endOfHalfOperator(file, name)) {
      if (lines.empty())
        finding.range = file.tokens[name];
      lines.push_back(withOwnLines(file, declared.range()));
    }
  if (lines.empty())
    return;
  removeLines(context, finding, lines);
  finding.need(HalfHeader);
  context.report(finding.review(
      "removed " + llvm::Twine(lines.size()) +
      " operators on half, as at::Half has its own. Those compute in float, and round to half "
      "unless an operand is a float or a double. They compare with an integer as it is, so the "
      "result may differ for one above 2048"));
}

void settleTests(RuleContext &context, const SourceFile &file) {
  for (const Group &group : groupsOf(file)) {
    int first = group.branches.front(), other = group.branches.back();
    auto test = file.test(file.branches[first]);
    StringRef macro = test ? StringRef(test->first) : "";
    macro.consume_front("defined ");
    if (!macro.starts_with("CUDA_HALF_") || context.isEdited(file.at(group.opening().first)) ||
        (other != first && (other != group.branches[1] || file.test(file.branches[other]))))
      continue;
    bool holds = macro == "CUDA_HALF_TENSOR" && test->second;
    if (macro == "CUDA_HALF_INSTRUCTIONS")
      holds = context.parsed() && context.facts().has<Compiled>(file.startOf(None))
                  ? isBuilt(context.facts(), file, file.branches[first].body.begin)
                  : !test->second;
    else if (macro != "CUDA_HALF_TENSOR")
      continue;
    Finding finding = group.finding();
    removeLines(context, finding, group.linesAround(holds ? first : other == first ? None : other));
    context.report(finding.exact("removed; the branch that the build takes stays"));
  }
}

} // namespace

llvm::DenseSet<const SourceFile *> filesOnThcHalf(const RuleContext &context) {
  if (context.tree().holdsThc())
    return {};
  llvm::DenseSet<const SourceFile *> withTensors, files;
  for (const SourceFile &file : context.tree().files())
    if (file.isCode() && hasHalfTensors(file))
      withTensors.insert(&file);
  // By the time of ATen, THC's element was at::Half already.
  for (const Unit &unit : context.tree().units())
    if (!unit.usesTorch &&
        llvm::any_of(unit.files, [&](auto *f) { return withTensors.contains(f); }))
      for (const SourceFile *file : unit.files)
        if (context.makes(Change::Halves, *file))
          files.insert(file);
  return files;
}

static Rule halfRule() {
  return {.name = "generic/half",
          .phase = Phase::Language,
          .makes = Change::Halves,
          .summary = "Spells half as at::Half in code on THC's half tensors.",
          .why = "A dispatch gives real = at::Half, so a specialisation or an overload for CUDA's "
                 "half would no longer be chosen. The two have the same bits, and convert into "
                 "each other.",
          .before = "template <> struct Sigmoid<half> {};",
          .after = "template <> struct Sigmoid<at::Half> {};",
          .limits = "Code that already includes ATen keeps CUDA's half.",
          .propose = [](RuleContext &context) {
            forEachFile(context, [&](const SourceFile &file) { retype(context, file); });
          }};
}

static Rule halfOperatorsRule() {
  return {.name = "generic/half-operators",
          .phase = Phase::Declarations,
          .summary = "Removes a tree's own arithmetic and comparison operators on half.",
          .why = "at::Half brings its own, and two sets would be ambiguous. Functions such as "
                 "exp(half) stay, so that their results are rounded as before.",
          .before =
              "inline half operator+(half a, half b) { return THCNumerics<half>::add(a, b); }",
          .after = "",
          .limits = "The operators' bodies are not compared with at::Half's: verify does that.",
          .propose = [](RuleContext &context) {
            forEachFile(context, [&](const SourceFile &file) { removeOperators(context, file); });
          }};
}

static Rule halfSupportRule() {
  return {.name = "generic/half-support",
          .phase = Phase::Prune,
          .summary = "Settles #ifdef CUDA_HALF_TENSOR and #ifdef CUDA_HALF_INSTRUCTIONS.",
          .why = "THC defined the first, so without THC the code under it would quietly vanish. "
                 "The second is on only if the tree's build defines it.",
          .before = "#ifdef CUDA_HALF_TENSOR\ntemplate <> struct Sigmoid<half> {};\n#endif",
          .after = "template <> struct Sigmoid<at::Half> {};",
          .limits = "A test of more than the one macro is reported.",
          .handles = anyOf({"CUDA_HALF_TENSOR", "CUDA_HALF_INSTRUCTIONS"}),
          .propose = [](RuleContext &context) {
            llvm::SetVector<const SourceFile *> files;
            for (const Mention &name : context.mentions())
              files.insert(name.file);
            for (const SourceFile *file : files)
              settleTests(context, *file);
          }};
}

static const Registration Rules{halfRule, halfOperatorsRule, halfSupportRule};

} // namespace thcm::generic
