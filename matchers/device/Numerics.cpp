#include "matchers/core/Calls.h"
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

/// Whether the call's value is a whole expression, so that an operator in its place needs no
/// brackets.
bool standsAlone(const Call &call) {
  StringRef before = call.file->spelling(call.first - 1),
            after = call.file->spelling(call.close + 1);
  return (before == "(" && after == ")") || ((before == "=" || before == "return") && after == ";");
}

void toOperator(Finding &finding, const Call &call, StringRef symbol, StringRef cast) {
  const SourceFile &file = *call.file;
  bool bare = cast.empty() && standsAlone(call);
  finding.replace(file.span(call.first, call.open),
                  (bare ? "" : cast + "(") + (call.args.size() == 1 ? symbol : ""));
  if (call.args.size() == 2)
    finding.replace(file.tokens[file.tokenAt(call.args[0].end)], " " + symbol);
  if (bare)
    finding.remove(file.tokens[call.close]);
}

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
  for (auto [index, arg] : llvm::enumerate(call.args))
    if (fact.converted & (1U << index))
      finding.wrap(arg, castTo(call.templateArgs.front()) + "(", ")");
    else if (!symbol.empty() && !isPrimary(file, arg))
      finding.wrap(arg, "(", ")");

  if (call.member == "to") {
    finding.replace(call.callee, cast);
    return finding.exact("now a static_cast");
  }
  if (!symbol.empty()) {
    toOperator(finding, call, symbol, narrowing);
    return finding.exact("now the operator");
  }
  if (Limits.contains(call.member)) {
    finding.replace(call.callee, "at::numeric_limits<" + typeAt(call.templateArgs[0]) +
                                     ">::" + Limits.lookup(call.member));
    finding.need("ATen/cuda/NumericLimits.cuh");
    return finding.exact("now at::numeric_limits");
  }
  bool isStandard = llvm::is_contained(StandardMath, call.member);
  if (!isStandard && !llvm::is_contained(CudaMath, call.member))
    return finding.manual("THCNumerics' " + call.member +
                          " has no one-word equivalent; write its formula");
  std::string function = ((isStandard ? "std::" : "::") + call.member).str();
  if (!narrowing.empty())
    finding.wrap(call.range(), narrowing + "(", ")");
  finding.replace(call.callee, function);
  finding.need("cmath");
  return finding.exact("now " + function);
}

/// `typedef THCNumerics<T> Math;` goes if its block only ever calls through it.
void portAlias(RuleContext &context, const Mention &name, bool retypesHalf) {
  const SourceFile &file = *name.file;
  bool isTypedef = file.spelling(name.first - 1) == "typedef";
  size_t first = name.first - (isTypedef ? 1 : 3), semicolon = name.first + 4 + isTypedef;
  if ((!isTypedef && file.spelling(first) != "using") || !file.is(semicolon, tok::semi))
    return;
  StringRef alias = file.spelling(isTypedef ? semicolon - 1 : first + 1);
  std::vector<Finding> findings;
  int depth = 0;
  for (size_t i = semicolon; i < file.tokens.size() && depth >= 0; ++i) {
    depth += file.is(i, tok::l_brace) - file.is(i, tok::r_brace);
    if (file.spelling(i) != alias)
      continue;
    std::optional<Call> call = callOf({&file, i, i + 2});
    if (!call || !file.is(i + 1, tok::coloncolon))
      return;
    call->templateArgs = {file.tokens[name.first + 2]};
    call->member = file.spelling(i + 2);
    if (!findings.emplace_back(port(context, {&file, i, i}, *call, retypesHalf)).isPorted())
      return;
  }
  Finding &removal = findings.emplace_back(name.finding());
  removal.remove(withOwnLines(file, file.span(first, semicolon)));
  removal.exact("removed; the calls through it are ported");
  for (Finding &finding : findings)
    context.report(std::move(finding));
}

void propose(RuleContext &context) {
  llvm::DenseSet<const SourceFile *> onThcHalf = generic::filesOnThcHalf(context);
  forEachCall([&](const RuleContext &, const Mention &name, const Call &call) {
    return port(context, name, call, onThcHalf.contains(name.file));
  })(context);
  for (const Mention &name : context.mentions())
    portAlias(context, name, onThcHalf.contains(name.file));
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
