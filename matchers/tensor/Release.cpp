#include "matchers/core/Declarations.h"
#include "matchers/core/Expression.h"
#include "matchers/core/Outline.h"
#include "matchers/tensor/Lifetimes.h"
#include "matchers/tensor/Names.h"

namespace thcm::tensor {
namespace {

constexpr StringRef LifetimeHeader = "aten_compat/lifetime.h";

/// Removes the tokens [first, last], and keeps the comments among them.
void removeTokens(Finding &finding, const SourceFile &file, size_t first, size_t last) {
  for (size_t i = first; i <= last; ++i) {
    if (i < last && !file.slice({file.tokens[i].end, file.tokens[i + 1].begin}).contains('/'))
      continue;
    Range code = file.span(std::exchange(first, i + 1), i);
    finding.remove(macroAround(file, i) ? code : withOwnLines(file, code));
  }
}

/// The `if` whose body starts at `first`, where nothing needs a statement in its place.
std::optional<size_t> guardOf(const SourceFile &file, size_t first) {
  size_t keyword = opening(file, first - 1) - 1;
  std::optional<size_t> before =
      file.spelling(keyword) == "if" ? previous(file, keyword) : std::nullopt;
  return before && llvm::is_contained({";", "{", "}"}, file.spelling(*before))
             ? std::optional(keyword)
             : std::nullopt;
}

void removeCall(const RuleContext &context, Finding &finding, const Call &call, bool isGuarded) {
  const SourceFile &file = *call.file;
  if (!isStatement(context, call))
    return rewrite(context, finding, call, {}, "(void)0");
  size_t first = call.first, last = call.close + 1;
  bool isAlone = file.is(first - 1, tok::l_brace) && file.is(last + 1, tok::r_brace);
  if (auto guard = isGuarded ? guardOf(file, first - isAlone) : std::nullopt)
    removeTokens(finding, file, *guard, last + isAlone);
  else if (call.isBlockStatement())
    removeTokens(finding, file, first, last);
  else
    finding.replace(file.span(first, last), "{}");
}

/// What the whole tree does with its globals and fields.
class Holders {
public:
  Holders(const Facts &facts, ArrayRef<Name> names)
      : isAnyRetained(
            llvm::any_of(names, [](const Name &name) { return name.operation == "retain"; })) {
    for (const Location &place : facts.places<HolderUse>())
      for (const HolderUse &use : facts.at<HolderUse>(place))
        roles.emplace(use.symbol, use.role);
    for (const Location &place : facts.places<Counting>())
      for (const Counting &counting : facts.at<Counting>(place))
        counted.insert(counting.symbol);
  }

  /// Whether a `free` through the holder gives up its tensor's only reference.
  bool isSole(Symbol holder) const {
    return !roles.contains({holder, HolderUse::Shares}) &&
           !(isAnyRetained && roles.contains({holder, HolderUse::Passes}));
  }
  bool leaks(Symbol holder) const {
    return roles.contains({holder, HolderUse::Lends}) &&
           !(counted.contains(holder) && isSole(holder));
  }

private:
  const bool isAnyRetained;
  std::set<std::pair<Symbol, HolderUse::Role>> roles;
  std::set<Symbol> counted;
};

Finding portCounting(const RuleContext &context, const Holders &holders, const Name &name,
                     const Call &call) {
  Finding finding = name.linkedFinding();
  std::vector<Counting> instances = context.facts().at<Counting>(call.key());
  auto always = [&](auto test) { return !instances.empty() && llvm::all_of(instances, test); };
  Range tensor = call.args.back();
  bool frees = name.operation == "free";

  if (llvm::any_of(instances, [&](auto &one) {
        return one.isNeeded || (frees && one.symbol && holders.leaks(one.symbol));
      })) {
    rewrite(context, finding, call, tensor,
            frees ? "aten_compat::release($0)" : "aten_compat::retain($0)");
    finding.need(LifetimeHeader);
    return finding.exact("still counted, as a pointer to the data outlives this tensor's variable");
  }
  if (frees && always([&](auto &one) {
        return one.holder == Counting::Lasting && holders.isSole(one.symbol);
      })) {
    rewrite(context, finding, call, tensor, "$0.reset()");
    return finding.exact("now Tensor::reset, as this holder outlives the call");
  }
  if (isRepeatable(context, *call.file, tensor) ||
      (instances.empty() && macroAround(*call.file, call.first)))
    removeCall(context, finding, call, always(std::mem_fn(&Counting::isGuarded)));
  else
    rewrite(context, finding, call, tensor, "(void)$0");
  if (frees && always([](auto &one) { return one.holder == Counting::Lent; }))
    return finding.review("removed; this freed the caller's tensor, which the caller now keeps");
  return finding.exact("removed; the tensor goes with its last holder");
}

void keepLeaks(RuleContext &context, const Holders &holders) {
  for (const Location &where : context.facts().places<Leak>()) {
    std::set<unsigned> ends;
    for (const Leak &leak : context.facts().at<Leak>(where))
      if (!leak.holder || holders.leaks(leak.holder))
        ends.insert(leak.end);
    if (!context.covers(context.tree().file(where.file)) || context.isEdited(where))
      continue;
    for (unsigned end : ends) {
      Finding finding{.file = where.file, .range = {where.offset, where.offset}, .group = TreeWide};
      finding.wrap({where.offset, end}, "aten_compat::retain(", ")");
      finding.need(LifetimeHeader);
      context.report(
          finding.review("kept alive, as its data is used after its variable lets it go; "
                         "where the old code did not free it, it still leaks"));
    }
  }
}

void propose(RuleContext &context) {
  std::vector<Name> names = namesIn(context);
  Holders holders(context.facts(), names);
  for (const Name &name : names)
    if (auto call = isCounting(name.operation) ? callOf(name) : std::nullopt;
        call && !call->args.empty() && !context.declarations().functionAt(name))
      context.report(portCounting(context, holders, name, *call));
  if (!names.empty())
    keepLeaks(context, holders);
}

} // namespace

static Rule releaseRule() {
  return {
      .name = "tensor/release",
      .phase = Phase::Statements,
      .summary =
          "Removes the calls of retain and free, and keeps each tensor alive as long as before.",
      .why = "An at::Tensor counts its holders by itself, also when an error ends the call. A "
             "field or a global that has the only reference is reset, so that its memory still "
             "goes. Where code relied on a leak, by using a data pointer after the tensor's "
             "variable has gone, aten_compat::retain keeps that reference.",
      .before = "THCudaTensor_free(state, column);\nTHCudaTensor_free(state, cache->ones);",
      .after = "cache->ones.reset();",
      .limits = "A local tensor now lives to the end of its block, and one that a field or a "
                "global shares lives until that is given another. Both may raise the peak of "
                "memory. A pointer is followed into the functions of its own source file, but "
                "not through an integer.",
      .handles =
          [](StringRef name) {
            auto operation = operationOf(name);
            return operation && isCounting(operation->second);
          },
      .observe = observeLifetimes,
      .propose = propose};
}

static const Registration Rules{releaseRule};

} // namespace thcm::tensor
