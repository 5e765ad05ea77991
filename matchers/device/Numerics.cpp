#include "matchers/api/Porter.h"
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
  bool hasIntegers = true, hasFloats = true;

  void fields(auto &visit) { visit(converted, promotes, usesCudaHalf, hasIntegers, hasFloats); }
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
                      isCudaHalf(result), result->isIntegerType(), !result->isIntegerType()};
    for (auto [index, arg] : llvm::enumerate(call.arguments())) {
      fact.usesCudaHalf |= isCudaHalf(arg->getType());
      // What one of CUDA's own functions returns does not become at::Half with the tree's types.
      const auto *made = dyn_cast<CallExpr>(arg->IgnoreUnlessSpelledInSource());
      const bool staysCudas =
          isCudaHalf(arg->getType()) && made && made->getCalleeDecl() &&
          unit.originOf(made->getCalleeDecl()->getLocation()) == Origin::Library;
      if (staysCudas || !ASTContext::hasSameUnqualifiedType(
                            arg->getType(), arg->IgnoreUnlessSpelledInSource()->getType()))
        fact.converted |= 1U << index;
    }
    facts.add(*key, fact);
  });
}

NumericsFact join(ArrayRef<NumericsFact> instances) {
  NumericsFact all = instances.empty() ? NumericsFact() : instances.front();
  for (const NumericsFact &one : instances)
    all = {all.converted | one.converted, all.promotes || one.promotes,
           all.usesCudaHalf || one.usesCudaHalf, all.hasIntegers || one.hasIntegers,
           all.hasFloats || one.hasFloats};
  return all;
}

Finding port(const RuleContext &context, api::Porter &porter, const Mention &name, const Call &call,
             bool retypesHalf) {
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
  api::Use use{.symbol = name.name + "::" + call.member.str(),
               .file = &file,
               .args = std::vector(call.args.begin(), call.args.end()),
               .dtypes = dtypesNamed(
                   {fact.hasIntegers ? "integral" : "", fact.hasFloats ? "floating_point" : ""}),
               .element = typeAt(call.templateArgs.back()).str()};
  // A conversion is the same cast whatever it gives.
  if (call.templateArgs.size() == 2)
    use.dtypes = {};
  std::optional<api::Choice> choice = porter.choose(use);
  if (!choice)
    return finding.manual(use.symbol + " has no one-word equivalent here; write its formula");

  std::map<size_t, std::string> casts;
  for (size_t index = 0; index < call.args.size(); ++index)
    if (fact.converted & (1U << index))
      casts[index] = typeAt(call.templateArgs.front());
  std::string code = api::withCasts(api::codeFor(*choice->row, use), casts, call.args.size());
  const std::optional<api::Type> &result = choice->row->returns;
  if (fact.promotes && !call.args.empty() && result && result->kind == api::Type::Real)
    code = "static_cast<" + use.element + ">(" + code + ")";
  rewrite(context, finding, call, call.args, code);
  porter.conclude(finding, use, *choice);
  return finding;
}

/// `typedef THCNumerics<T> Math;` goes if it is only ever called through.
void portAlias(RuleContext &context, api::Porter &porter, const Mention &name,
               const References &references, bool retypesHalf) {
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
    if (!port(context, porter, name, calls.emplace_back(*call), retypesHalf).isPorted())
      return;
  }
  Finding removal = name.finding();
  removal.group = Group{name.where()};
  for (const Call &call : calls) {
    Finding finding =
        port(context, porter, {&file, call.first, call.first, name.name}, call, retypesHalf);
    finding.group = removal.group;
    context.report(std::move(finding));
  }
  removal.remove(withOwnLines(file, file.span(first, semicolon)));
  context.report(removal.exact("removed; the calls through it are ported"));
}

void propose(RuleContext &context) {
  llvm::DenseSet<const SourceFile *> onThcHalf = generic::filesOnThcHalf(context);
  api::Porter porter(context);
  forEachCall([&](const RuleContext &, const Mention &name, const Call &call) {
    return port(context, porter, name, call, onThcHalf.contains(name.file));
  })(context);
  References references(context.facts());
  for (const Mention &name : context.mentions())
    portAlias(context, porter, name, references, onThcHalf.contains(name.file));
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
