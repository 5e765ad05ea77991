#include "matchers/api/Porter.h"
#include "matchers/api/Table.h"
#include "matchers/core/Match.h"
#include "matchers/core/Rule.h"

namespace thcm::aten {
namespace {

using namespace clang::ast_matchers;

/// At the last token of a `Tensor::type()` object that a dispatch macro switches on.
struct DispatchOnType {
  static constexpr StringRef Kind = "aten/dispatch";
  void fields(auto &) {}
};

// The variable is ATen's. Finding it sees through a tree's own macros and variables.
void observe(const ParsedUnit &unit, Facts &facts) {
  auto properties = references(
      hasCanonicalType(hasDeclaration(cxxRecordDecl(hasName("::at::DeprecatedTypeProperties")))));
  auto subject = varDecl(hasName("the_type"), hasType(hasCanonicalType(properties)));
  forEachMatch<clang::VarDecl>(unit, subject, [&](const clang::VarDecl &variable) {
    if (variable.getLocation().isMacroID() && variable.hasInit())
      if (auto last = unit.spelled(variable.getInit()->IgnoreParenImpCasts()->getEndLoc()))
        facts.add(*last, DispatchOnType{});
  });
}

bool endsWithTypeCall(const SourceFile &file, size_t last) {
  return file.is(last, tok::r_paren) && file.is(last - 1, tok::l_paren) &&
         file.spelling(last - 2) == "type" && isAccessed(file, last - 2);
}

/// Its last argument is a lambda, so the arguments stay as they are spelled.
void portRemovedMacro(RuleContext &context, const Mention &name) {
  const SourceFile &file = *name.file;
  for (const api::Row *row : api::table().rowsFor(name.name)) {
    if (!file.is(name.last + 1, tok::l_paren) || file.spelling(name.first - 1) == "define")
      continue;
    Finding finding = name.finding();
    finding.replace(file.span(name.first, name.last + 1),
                    StringRef(row->to()->code).split('$').first);
    context.report(finding.exact("now " + api::headOf(row->to()->code)));
  }
}

void propose(RuleContext &context) {
  std::set<Location> subjects;
  for (const Location &place : context.facts().places<DispatchOnType>())
    subjects.insert(place);
  // Tokens find the usual form also where nothing compiles it.
  for (const Mention &name : context.mentions()) {
    context.dismiss(*name.file, name.range());
    portRemovedMacro(context, name);
    if (std::optional<Call> call = callOf(name))
      for (Range arg : call->args)
        if (size_t last = name.file->tokenAt(arg.end - 1); endsWithTypeCall(*name.file, last))
          subjects.insert(name.file->at(last));
  }
  for (const Location &place : subjects) {
    const SourceFile &file = context.tree().file(place.file);
    size_t last = file.tokenAt(place.offset);
    bool isDirect = endsWithTypeCall(file, last);
    Finding finding{.file = file.path, .range = file.tokens[isDirect ? last - 2 : last]};
    if (isDirect)
      finding.replace(finding.range, "scalar_type");
    else
      finding.insert(finding.range.end, ".scalarType()");
    context.report(finding.exact("now dispatches on the scalar type"));
  }
}

} // namespace

static Rule dispatchRule() {
  return {
      .name = "aten/dispatch",
      .summary = "Makes AT_DISPATCH_* switch on scalar_type() in the place of type().",
      .why = "The macros no longer accept the object that type() returns. They only ever read "
             "its scalar type.",
      .before = "AT_DISPATCH_FLOATING_TYPES(input.type(), \"forward\", [&] { run<scalar_t>(); });",
      .after =
          "AT_DISPATCH_FLOATING_TYPES(input.scalar_type(), \"forward\", [&] { run<scalar_t>(); });",
      .handles = [](StringRef name) { return name.starts_with("AT_DISPATCH_"); },
      .observe = observe,
      .propose = propose};
}

static const Registration Rules{dispatchRule};

} // namespace thcm::aten
