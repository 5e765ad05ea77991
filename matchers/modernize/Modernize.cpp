#include "matchers/api/Rename.h"
#include "matchers/core/Match.h"
#include "matchers/core/Rule.h"
#include "matchers/error/Message.h"

namespace thcm::modernize {
namespace {

using namespace clang::ast_matchers;

/// At the name in a call of Tensor's `data<T>` or `type`.
struct DeprecatedMethod {
  static constexpr StringRef Kind = "modernize/tensor";
  void fields(auto &) {}
};

void observe(const ParsedUnit &unit, Facts &facts) {
  auto method = cxxMethodDecl(ofClass(hasName("::at::Tensor")), hasAnyName("data", "type"));
  forEachMatch<clang::MemberExpr>(unit, memberExpr(member(method)), [&](const auto &use) {
    if (std::optional<Location> name = unit.spelled(use.getMemberLoc()))
      facts.add(*name, DeprecatedMethod{});
  });
}

void propose(RuleContext &context) {
  static const llvm::StringMap<StringRef> OfType = {
      {"is_cuda", "is_cuda"}, {"is_sparse", "is_sparse"}, {"scalarType", "scalar_type"}};
  for (const Location &place : context.facts().places<DeprecatedMethod>()) {
    const SourceFile &file = context.tree().file(place.file);
    size_t name = file.tokenAt(place.offset);
    // `type().is_cuda` is five tokens.
    bool isData = file.spelling(name) == "data" && file.is(name + 1, tok::less);
    bool isType = file.spelling(name) == "type" && file.is(name + 3, tok::period);
    StringRef now = isData ? "data_ptr" : isType ? OfType.lookup(file.spelling(name + 4)) : "";
    if (now.empty() || !context.covers(file))
      continue;
    Finding finding{.file = file.path, .range = file.span(name, isData ? name : name + 4)};
    finding.replace(finding.range, now);
    context.report(finding.exact("now " + now));
  }
}

} // namespace

static Rule nameRule() {
  return withRenames(
      {.name = "modernize/name",
       .summary = "With --modernize, replaces AT_ERROR, AT_ASSERT, AT_ASSERTM and IntList.",
       .why = "They still compile, but PyTorch has deprecated them.",
       .before = "AT_ERROR(\"no CPU version\");",
       .after = "TORCH_CHECK(false, \"no CPU version\");",
       .limits = "AT_ASSERTM's message no longer asks for a bug report to PyTorch.",
       .selection = Selection::OnRequest},
      [](const RuleContext &context, const Mention &name, Finding &finding) {
        if (std::optional<Call> call = callOf(name))
          error::guardAgainstElse(context.tree(), finding, *call);
        return true;
      });
}

static Rule tensorRule() {
  return {.name = "modernize/tensor",
          .summary =
              "With --modernize, replaces Tensor's data<T>() and the questions put to type().",
          .why = "They still compile, but each use prints a deprecation warning.",
          .before = "if (x.type().is_cuda()) launch(x.data<float>());",
          .after = "if (x.is_cuda()) launch(x.data_ptr<float>());",
          .limits = "Only code that the tree's usual configuration compiles is seen.",
          .selection = Selection::OnRequest,
          .observe = observe,
          .propose = propose};
}

static const Registration Rules{nameRule, tensorRule};

} // namespace thcm::modernize
