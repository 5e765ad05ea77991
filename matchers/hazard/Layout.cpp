// Code that needs a contiguous tensor, where nothing from Python on down makes it one.
#include "matchers/core/Rule.h"
#include "matchers/hazard/Grouping.h"
#include "matchers/hazard/LayoutFacts.h"
#include "matchers/python/Facts.h"

namespace thcm::hazard {
namespace {

template <typename Fact>
std::vector<Fact> allOf(const Facts &facts) {
  std::vector<Fact> found;
  for (const Location &where : facts.places<Fact>())
    llvm::append_range(found, facts.at<Fact>(where));
  return found;
}

/// Follows tensors through the tree's functions, across its units and back into its Python.
class Callers {
public:
  explicit Callers(const Facts &facts) : pythonCalls(allOf<python::ExtensionCall>(facts)) {
    for (const Handover &handover : allOf<Handover>(facts)) {
      const Parameter to{handover.callee, handover.parameter},
          from{handover.caller, handover.origin};
      // A function that dispatches to a template of its own name is not its own caller.
      if (to != from)
        handovers.emplace(to, from);
    }
    for (const Binding &binding : allOf<Binding>(facts))
      bindings.emplace(binding.function, binding);
    for (const ContiguityTest &test : allOf<ContiguityTest>(facts))
      markCallers({test.function, test.parameter});
  }

  bool mayBeStrided(const std::string &function, int origin) const {
    std::set<Parameter> seen;
    return mayBeStrided({function, origin}, seen);
  }

private:
  using Parameter = std::pair<std::string, int>;

  /// A function that tests a tensor also tests it for those that call it.
  void markCallers(const Parameter &parameter) {
    for (const auto &[callee, caller] : llvm::make_range(handovers.equal_range(parameter)))
      if (caller.second >= 0 && tested.insert(caller).second)
        markCallers(caller);
  }

  bool mayBeStrided(const Parameter &parameter, std::set<Parameter> &seen) const {
    if (parameter.second < 0)
      return parameter.second == Permuted;
    if (tested.contains(parameter) || !seen.insert(parameter).second)
      return false;
    auto callers = llvm::make_range(handovers.equal_range(parameter));
    auto names = llvm::make_range(bindings.equal_range(parameter.first));
    return (callers.empty() && names.empty()) ||
           llvm::any_of(callers, [&](auto &call) { return mayBeStrided(call.second, seen); }) ||
           llvm::any_of(names,
                        [&](auto &name) { return fromPython(name.second, parameter.second); });
  }

  bool fromPython(const Binding &binding, int index) const {
    bool isCalled = false;
    for (const python::ExtensionCall &call : pythonCalls) {
      if (call.name != binding.name || (!call.spreads && call.arguments != binding.parameters))
        continue;
      if (llvm::is_contained(call.unchecked, static_cast<unsigned>(index)))
        return true;
      isCalled = true;
    }
    return !isCalled;
  }

  std::vector<python::ExtensionCall> pythonCalls;
  /// From a callee's parameter to what its callers pass.
  std::multimap<Parameter, Parameter> handovers;
  std::multimap<std::string, Binding> bindings;
  std::set<Parameter> tested;
};

bool isPorted(const RuleContext &context, const StrideUse &use) {
  return use.origin == Permuted && !use.likeEnd.file.empty() &&
         context.makes(Change::DenseLikes, context.tree().file(use.likeEnd.file));
}

void askForContiguous(RuleContext &context) {
  std::set<Location> done;
  for (const StrideUse &use : allOf<StrideUse>(context.facts())) {
    if (!isPorted(context, use) || !done.insert(use.likeEnd).second)
      continue;
    Finding finding{.file = use.likeEnd.file,
                    .range = {use.likeEnd.offset, use.likeEnd.offset + 1},
                    .isNeededToRun = true};
    finding.insert(use.likeEnd.offset, ", at::MemoryFormat::Contiguous");
    context.report(finding.review(use.name + " of this transposed tensor is contiguous again, as " +
                                  "it was in old PyTorch, so that its view does not throw"));
  }
}

void reportUses(RuleContext &context, bool views, std::string (*describe)(const StrideUse &)) {
  const Facts &facts = context.facts();
  Callers callers(facts);
  std::map<Location, StrideUse> risky;
  for (const Location &where : facts.places<StrideUse>())
    for (const StrideUse &use : facts.at<StrideUse>(where))
      if (use.isView == views && !isPorted(context, use) &&
          callers.mayBeStrided(use.function, use.origin))
        risky.emplace(where, use);
  reportByFile(context, llvm::to_vector(llvm::make_first_range(risky)),
               [&](const Location &first) { return describe(risky.at(first)); });
}

std::string describePointer(const StrideUse &use) {
  return use.name + (use.origin == Permuted ? " is transposed" : " may have any strides") +
         ", and its raw pointer ignores them; call .contiguous(), or check is_contiguous()";
}

std::string describeView(const StrideUse &use) {
  return use.name + " now keeps the strides of its argument, which " +
         (use.origin == Permuted ? "is transposed" : "may be transposed") +
         ", so this view can throw; give it at::MemoryFormat::Contiguous";
}

} // namespace

static Rule rawPointerRule() {
  return {.name = "hazard/raw-pointer",
          .phase = Phase::Hazards,
          .summary = "Reports the raw pointer of a tensor that nothing made contiguous.",
          .why = "A kernel that indexes the pointer reads the wrong elements of a transposed, "
                 "sliced or channels-last tensor, with no error. Gradients are often such tensors.",
          .before = "launch(input.data_ptr<float>());",
          .after = "input = input.contiguous();\nlaunch(input.data_ptr<float>());",
          .limits = "A tensor is followed through the tree's C++ functions, and back to the Python "
                    "function that calls the binding, but no further. One whose strides the "
                    "function reads is not reported, and nor is one from a container.",
          .observe = observeLayouts,
          .propose = [](RuleContext &context) { reportUses(context, false, describePointer); }};
}

static Rule contiguousLikeRule() {
  return {.name = "aten/contiguous-like",
          .phase = Phase::Hazards,
          .makes = Change::DenseLikes,
          .summary = "Makes the zeros_like of a transposed tensor contiguous, where it is viewed.",
          .why = "The `*_like` functions used to return a contiguous tensor, and now keep their "
                 "argument's strides. The view then throws at all but the smallest sizes.",
          .before = "at::zeros_like(grad.transpose(1, 2)).view({n, -1})",
          .after =
              "at::zeros_like(grad.transpose(1, 2), at::MemoryFormat::Contiguous).view({n, -1})",
          .limits = "The transposition and both calls must be in one function. Other cases are "
                    "reported as hazard/like-then-view.",
          .observe = observeLayouts,
          .propose = askForContiguous};
}

static Rule likeThenViewRule() {
  return {.name = "hazard/like-then-view",
          .phase = Phase::Hazards,
          .summary = "Reports the view of a zeros_like, or its kin, of a tensor that may be "
                     "transposed.",
          .why =
              "These functions used to return a contiguous tensor, and now keep their argument's "
              "strides. The view then throws, but only for sizes at which the strides matter.",
          .before = "at::zeros_like(input).view({n, -1})",
          .after = "at::zeros_like(input, at::MemoryFormat::Contiguous).view({n, -1})",
          .limits = "Only C++ is looked at, and both calls must be in one function.",
          .observe = observeLayouts,
          .propose = [](RuleContext &context) { reportUses(context, true, describeView); }};
}

static const Registration Rules{rawPointerRule, contiguousLikeRule, likeThenViewRule};

} // namespace thcm::hazard
