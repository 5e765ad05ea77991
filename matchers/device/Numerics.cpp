#include "matchers/core/Calls.h"
#include "matchers/core/Expression.h"
#include "matchers/core/Match.h"
#include "matchers/core/Rule.h"
#include "matchers/generic/Half.h"

namespace thcm::device {
namespace {

using namespace clang;
using namespace clang::ast_matchers;

bool isNumericsClass(StringRef name) { return name == "THCNumerics" || name == "ScalarConvert"; }

/// At `Call::key`. The defaults suit any type.
struct NumericsFact {
  static constexpr StringRef Kind = "device/numerics";

  /// One bit for each argument that the call converted to the class's type.
  unsigned converted = ~0U;
  /// Whether arithmetic on the type gives a wider one, as on char and at::Half.
  bool promotes = true;
  /// CUDA's half has no operators or conversions in an extension.
  bool usesCudaHalf = false;

  void fields(auto &visit) { visit(converted, promotes, usesCudaHalf); }
};

void observe(const ParsedUnit &unit, Facts &facts) {
  auto member = cxxMethodDecl(ofClass(named(isNumericsClass)));
  forEachMatch<CallExpr>(unit, callExpr(callee(member)), [&](const CallExpr &call) {
    std::optional<Location> key = unit.spelled(call.getRParenLoc());
    if (!key || call.isInstantiationDependent())
      return;
    auto isCudaHalf = [](QualType type) {
      const RecordDecl *record = type->getAsRecordDecl();
      return record && record->getName() == "__half";
    };
    QualType result = call.getType();
    NumericsFact fact{0, result->isRecordType() || unit.ast().isPromotableIntegerType(result),
                      isCudaHalf(result)};
    for (auto [index, arg] : llvm::enumerate(call.arguments())) {
      fact.usesCudaHalf |= isCudaHalf(arg->getType());
      if (!ASTContext::hasSameUnqualifiedType(arg->getType(),
                                              arg->IgnoreUnlessSpelledInSource()->getType()))
        fact.converted |= 1U << index;
    }
    facts.add(*key, fact);
  });
}

NumericsFact join(ArrayRef<NumericsFact> instances) {
  NumericsFact all = instances.empty() ? NumericsFact() : instances.front();
  for (const NumericsFact &one : instances)
    all = {all.converted | one.converted, all.promotes || one.promotes,
           all.usesCudaHalf || one.usesCudaHalf};
  return all;
}

const llvm::StringMap<StringRef> Comparisons = {{"lt", "<"},  {"le", "<="}, {"gt", ">"},
                                                {"ge", ">="}, {"eq", "=="}, {"ne", "!="}};
const llvm::StringMap<StringRef> Arithmetic = {{"add", "+"}, {"sub", "-"}, {"mul", "*"},
                                               {"div", "/"}, {"neg", "-"}, {"cinv", "1 / "}};
// THC's min() is the most negative value, unlike numeric_limits'.
const llvm::StringMap<StringRef> Limits = {{"min", "lowest"},
                                           {"max", "max"},
                                           {"lower_bound", "lower_bound"},
                                           {"upper_bound", "upper_bound"}};
constexpr StringRef CudaMath[] = {"erfinv", "exp10", "rsqrt"};
constexpr StringRef StandardMath[] = {
    "abs",  "acos", "acosh", "asin",  "asinh", "atan",  "atan2", "atanh",  "ceil", "cos",   "cosh",
    "erf",  "erfc", "exp",   "expm1", "floor", "isinf", "isnan", "lgamma", "log",  "log10", "log1p",
    "log2", "pow",  "round", "sin",   "sinh",  "sqrt",  "tan",   "tanh",   "trunc"};

Finding port(const RuleContext &context, const Mention &name, const Call &call, bool retypesHalf) {
  Finding finding = name.finding();
  const SourceFile &file = *call.file;
  NumericsFact fact = join(context.facts().at<NumericsFact>(call.key()));
  if (call.templateArgs.empty())
    return finding.manual("a macro hides the type; write the operator or the cast");
  if (call.args.size() > 2)
    return finding.manual("THC's " + call.member +
                          " took no more than two arguments; write the operator or the cast");
  if (fact.usesCudaHalf && !retypesHalf)
    return finding.manual(
        "CUDA's half has no operators or casts here; use at::Half, and run again");

  // ScalarConvert's source type comes first.
  auto typeAt = [&](Range type) {
    return retypesHalf && generic::isCudaHalf(file.slice(type)) ? "at::Half" : file.slice(type);
  };
  auto castTo = [&](Range type) { return ("static_cast<" + typeAt(type) + ">").str(); };
  std::string cast = castTo(call.templateArgs.back());
  bool isPredicate = Comparisons.contains(call.member) || call.member.starts_with("is");
  std::string narrowing = fact.promotes && !isPredicate ? cast : "";
  StringRef symbol = isPredicate ? Comparisons.lookup(call.member) : Arithmetic.lookup(call.member);
  auto operand = [&](size_t index) {
    std::string slot = "$" + std::to_string(index);
    return fact.converted & (1U << index) ? castTo(call.templateArgs.front()) + "(" + slot + ")"
                                          : slot;
  };
  auto become = [&](const std::string &value, const std::string &around, const llvm::Twine &what) {
    rewrite(context, finding, call, call.args, around.empty() ? value : around + "(" + value + ")");
    return finding.exact("now " + what);
  };

  if (Limits.contains(call.member)) {
    finding.need("ATen/cuda/NumericLimits.cuh");
    return become(("at::numeric_limits<" + typeAt(call.templateArgs[0]) +
                   ">::" + Limits.lookup(call.member) + "()")
                      .str(),
                  "", "at::numeric_limits");
  }
  if (call.member == "to")
    return become(operand(0), cast, "a static_cast");
  if (!symbol.empty())
    return become(call.args.size() == 1 ? symbol.str() + operand(0)
                                        : operand(0) + " " + symbol.str() + " " + operand(1),
                  narrowing, "the operator");
  bool isStandard = llvm::is_contained(StandardMath, call.member);
  if (!isStandard && !llvm::is_contained(CudaMath, call.member))
    return finding.manual("THCNumerics' " + call.member +
                          " has no one-word equivalent; write its formula");
  std::string function = ((isStandard ? "std::" : "::") + call.member).str();
  finding.need("cmath");
  return become(function + "(" + operand(0) + (call.args.size() == 2 ? ", " + operand(1) : "") +
                    ")",
                narrowing, function);
}

/// `typedef THCNumerics<T> Math;` goes if it is only ever called through.
void portAlias(RuleContext &context, const Mention &name, const References &references,
               bool retypesHalf) {
  const SourceFile &file = *name.file;
  bool isTypedef = file.spelling(name.first - 1) == "typedef";
  size_t first = name.first - (isTypedef ? 1 : 3), semicolon = name.first + 4 + isTypedef;
  if ((!isTypedef && file.spelling(first) != "using") || !file.is(semicolon, tok::semi))
    return;
  std::vector<Call> calls;
  for (const Location &use :
       references.usesOf(file, file.tokens[isTypedef ? semicolon - 1 : first + 1])) {
    const SourceFile &user = context.tree().file(use.file);
    size_t token = user.tokenAt(use.offset);
    std::optional<Call> call = callOf({&user, token, token + 2});
    if (&user != &file || !call || !file.is(token + 1, tok::coloncolon))
      return;
    call->templateArgs = {file.tokens[name.first + 2]};
    call->member = file.spelling(token + 2);
    if (!port(context, name, calls.emplace_back(*call), retypesHalf).isPorted())
      return;
  }
  Finding removal = name.finding();
  removal.group = Group{name.where()};
  for (const Call &call : calls) {
    Finding finding = port(context, {&file, call.first, call.first}, call, retypesHalf);
    finding.group = removal.group;
    context.report(std::move(finding));
  }
  removal.remove(withOwnLines(file, file.span(first, semicolon)));
  context.report(removal.exact("removed; the calls through it are ported"));
}

void propose(RuleContext &context) {
  llvm::DenseSet<const SourceFile *> onThcHalf = generic::filesOnThcHalf(context);
  forEachCall([&](const RuleContext &, const Mention &name, const Call &call) {
    return port(context, name, call, onThcHalf.contains(name.file));
  })(context);
  References references(context.facts());
  for (const Mention &name : context.mentions())
    portAlias(context, name, references, onThcHalf.contains(name.file));
}

} // namespace

static Rule numericsRule() {
  return {.name = "device/numerics",
          .summary = "Ports THCNumerics and ScalarConvert to operators, casts and standard maths.",
          .why = "THC converted each argument to the class's type, and rounded each result to it. "
                 "The port spells those casts out where some instantiation needs them. THC's min() "
                 "is the most negative value, so it becomes lowest().",
          .before = "if (THCNumerics<T>::gt(x, THCNumerics<T>::min()))\n"
                    "  y = ScalarConvert<float, T>::to(sum);",
          .after = "if (x > at::numeric_limits<T>::lowest())\n"
                   "  y = static_cast<T>(sum);",
          .limits = "Code that stays on CUDA's half is reported, as is a member that is named but "
                    "not called.",
          .handles = isNumericsClass,
          .observe = observe,
          .propose = propose};
}

static const Registration Rules{numericsRule};

} // namespace thcm::device
