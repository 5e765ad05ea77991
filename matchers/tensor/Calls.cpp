#include "matchers/core/Calls.h"
#include "matchers/core/Expression.h"
#include "matchers/core/Outline.h"
#include "matchers/core/Rule.h"
#include "matchers/tensor/Era.h"
#include "matchers/tensor/Operations.h"
#include "matchers/tensor/Uses.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace thcm::tensor {
namespace {

void replaceAll(std::string &text, StringRef old, StringRef with) {
  for (size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += with.size())
    text.replace(at, old.size(), with);
}

/// The names that the `pointwise` family answers for.
bool isRuntimeOperation(Kind kind, StringRef operation) {
  return kind.isCuda && !kind.isStorage &&
         (llvm::is_contained({"copy", "equal", "neg"}, operation) ||
          operation.starts_with("copyCuda"));
}

/// `pattern` for a tree whose TH already broadcast and had empty dimensions.
std::string likeAten(std::string pattern) {
  for (StringRef pairing : {".reshape_as($0)", ".reshape_as($1)"})
    replaceAll(pattern, pairing, "");
  replaceAll(pattern, "ac::resize($0, $1*)", "$0.resize_({$1*})");
  replaceAll(pattern, "ac::empty<$T>($D, $0*)", "ac::empty<$T>($D).resize_({$0*})");
  return pattern;
}

class Porter {
public:
  explicit Porter(RuleContext &context) : context(context) {}

  void port(const Name &name) {
    std::optional<Call> call = callOf(name);
    if (!call || functionDeclaredAt(name) || name.operation.starts_with("pointwiseApply") ||
        isLeftToOthers(name, *call))
      return;
    Finding finding = name.linkedFinding();
    if (call->args.size() == 1 && call->arg(0) == "__VA_ARGS__" && name.operation == "checkGPU" &&
        macroAround(*call->file, call->first))
      portForwarder(finding, *call);
    else
      portCall(finding, name, *call);
    context.report(std::move(finding));
  }

private:
  bool isLeftToOthers(const Name &name, const Call &call) const {
    // Checks that were already given ATen's tensors are not TH's business.
    return name.operation == "checkGPU" &&
           llvm::any_of(context.facts().at<CallFact>(call.key()), [](const CallFact &instance) {
             return llvm::is_contained(instance.argTypes, "at::Tensor");
           });
  }

  /// `#define CHECK(...) checkGPU(__VA_ARGS__)`: the state and the count are at the macro's uses.
  void portForwarder(Finding &finding, const Call &call) {
    StringRef macro = call.file->spelling(macroAround(*call.file, call.first)->first + 2);
    finding.replace(call.callee, "aten_compat::on_current_device");
    finding.need(Helpers);
    for (const SourceFile *file : context.tree().companions(*call.file))
      for (size_t i = 0; i < file->tokens.size(); ++i) {
        auto use = file->spelling(i) == macro ? callOf(mentionAt(*file, i)) : std::nullopt;
        if (use && use->args.size() > 2 && !context.isHeld(file->at(i)) &&
            !context.isEdited({file->path, use->args[0].begin}))
          finding.edits.push_back({file->path, use->argsWithSeparators(0, 2)});
      }
    finding.exact("now aten_compat::on_current_device, so " + macro + " takes only the tensors");
  }

  void portCall(Finding &finding, const Name &name, const Call &call) {
    const SourceFile &file = *call.file;
    bool takesState = name.kind.isCuda || name.operation.contains("Cuda");
    llvm::SmallVector<Range> args(
        llvm::drop_begin(call.args, takesState && era.hasState() && !call.args.empty()));
    StringRef first = args.empty() ? "" : file.slice(args[0]);
    StringRef second = args.size() < 2 ? "" : file.slice(args[1]);
    bool meansItself = args.size() > 1 && operandAt(context, file, args[1]).isNull &&
                       llvm::is_contained({"select", "narrow", "transpose", "unfold", "squeeze",
                                           "squeeze1d", "unsqueeze1d"},
                                          name.operation);
    auto isFirst = [&](size_t index) {
      return index < args.size() && file.slice(args[index]) == first &&
             isRepeatable(context, file, args[0]);
    };
    std::optional<Operation> operation = findOperation(
        name, {.count = args.size(),
               .secondIsFirst = isFirst(1),
               .thirdIsFirst = isFirst(2),
               .secondIsTensor = args.size() == 6 && isDeclaredAsTensor(file, second)});
    if (!operation) {
      finding.manual("no ATen call is known to match " + name.spelling() + " with " +
                     llvm::Twine(call.args.size()) + " arguments; write one on the at::Tensor");
      return;
    }

    std::string pattern = operation->pattern;
    std::string caveat = operation->caveat.str();
    if (meansItself)
      replaceAll(pattern, "$1", "$0");
    if (pattern == "ac::dims($0)" && isComparedWithTwoOrMore(file, call.range()))
      pattern = "$0.dim()";
    // ATen counts a negative dimension from the end, and a variable may hold one.
    if (llvm::is_contained({"size", "stride"}, name.operation) && args.size() == 2 &&
        !llvm::all_of(second, llvm::isDigit) && !era.isLikeAten())
      pattern = ("ac::" + name.operation + "($0, $1)").str();
    if (name.operation == "data" && context.facts().has<PointerUse>(call.key())) {
      pattern = "static_cast<$T *>($0.data_ptr())";
      caveat = "the tensor is declared with another dtype, whose bytes are read as they were";
    }
    if (era.isLikeAten())
      pattern = likeAten(pattern);
    else if (!era.isKnown() && pattern != likeAten(pattern) && caveat.empty())
      caveat = "this is TH's meaning until 2017, and nothing shows the tree's era; give --era";
    if (name.kind.element.empty() && StringRef(pattern).contains("<$")) {
      finding.manual(name.spelling() +
                     " has several dtypes in this tree; name the one that it has here");
      return;
    }

    // THTensor_fastGet2d and its kin are macros that take a tensor of any type.
    std::vector<FieldUse> reached = context.facts().at<FieldUse>(name.where());
    auto isTensor = [](const FieldUse &use) { return StringRef(use.type).ends_with("Tensor"); };
    bool isTyped = llvm::count_if(reached, isTensor) == 1 && !file.isGeneric();
    complete(finding, pattern,
             isTyped ? *kindOf(llvm::find_if(reached, isTensor)->type) : name.kind);
    rewrite(context, finding, call, args, pattern);
    std::string now = "now " + describe(pattern);
    caveat.empty() ? finding.exact(now) : finding.review(now + "; " + caveat);
  }

  /// Fills in all but the arguments, and asks for the headers that the result needs.
  static void complete(Finding &finding, std::string &pattern, Kind kind) {
    replaceAll(pattern, "ac::", "aten_compat::");
    replaceAll(pattern, "$T", kind.element);
    replaceAll(pattern, "$A", kind.accumulator());
    replaceAll(pattern, "$D", kind.isCuda ? "at::kCUDA" : "at::kCPU");
    finding.need(StringRef(pattern).contains("aten_compat::") ? Helpers : "ATen/core/Tensor.h");
    llvm::SmallVector<StringRef> function;
    if (llvm::Regex("(^|[( ])at::([a-z_0-9]+)\\(").match(pattern, &function)) {
      function[2].consume_back("_out");
      finding.need(("ATen/ops/" + function[2] + ".h").str());
    }
  }

  /// The first function that `pattern` calls.
  static std::string describe(StringRef pattern) {
    StringRef callee = pattern.drop_until(llvm::isAlpha);
    return (pattern.starts_with("$") ? "Tensor::" : "") +
           callee.take_until([](char c) { return c == '(' || c == '<'; }).str();
  }

  static bool isDeclaredAsTensor(const SourceFile &file, StringRef name) {
    auto declares = [&](size_t i) {
      return file.is(i - 1, tok::star) && kindOf(file.spelling(i - 2)) && file.spelling(i) == name;
    };
    return llvm::any_of(llvm::seq(file.tokens.size()), declares);
  }

  RuleContext &context;
  const Era era = eraOf(context);
};

void propose(RuleContext &context) {
  std::vector<Name> names = namesIn(context);
  if (names.empty())
    return;
  Porter porter(context);
  for (const Name &name : names)
    if (!name.operation.empty() && !context.isEdited(name.where()))
      porter.port(name);
}

} // namespace

static Rule callRule() {
  return {.name = "tensor/call",
          .summary = "Ports the functions of TH's tensors and storages to ATen's.",
          .why = "A function that re-pointed or resized its first tensor still does, for every "
                 "holder. Where ATen's nearest call means something else, the small header "
                 "aten_compat/tensor.h has one with TH's meaning.",
          .before = "THCudaTensor_select(state, row, input, 0, i);\n"
                    "THCudaTensor_cadd(state, sum, sum, 0.5f, row);",
          .after = "row.set_(input.select(0, i));\nsum.add_(row.reshape_as(sum), 0.5f);",
          .limits = "ATen takes a negative dimension or index, which TH refused. A function with "
                    "no match, such as lshift, which also took floats, is reported.",
          .handles =
              [](StringRef name) {
                auto operation = operationOf(name);
                return operation ? !isRuntimeOperation(operation->first, operation->second) &&
                                       !operation->second.starts_with("pointwiseApply") &&
                                       !isCounting(operation->second)
                                 : isTensorWord(name) && !kindOf(name);
              },
          .propose = propose};
}

static const Registration Rules{callRule};

} // namespace thcm::tensor
