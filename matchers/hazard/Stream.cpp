// A launch that ignores PyTorch's current stream.
#include "matchers/core/Rule.h"
#include "matchers/hazard/Grouping.h"
#include "matchers/hazard/Walk.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace thcm::hazard {
namespace {

using namespace clang;

/// At the kernel's name.
struct DefaultStreamLaunch {
  static constexpr StringRef Kind = "default-stream-launch";
  void fields(auto &) {}
};

bool usesDefaultStream(const CUDAKernelCallExpr &launch, ASTContext &ast) {
  constexpr unsigned StreamIndex = 3;
  const CallExpr *config = launch.getConfig();
  if (!config || config->containsErrors())
    return false;
  if (config->getNumArgs() <= StreamIndex || config->getArg(StreamIndex)->isDefaultArgument())
    return true;
  return config->getArg(StreamIndex)
             ->IgnoreParenCasts()
             ->isNullPointerConstant(ast, Expr::NPC_ValueDependentIsNotNull) != Expr::NPCK_NotNull;
}

void observe(const ParsedUnit &unit, Facts &facts) {
  if (!unit.ast().getLangOpts().CUDA)
    return;
  forEachHostFunction(unit, [&](const FunctionDecl &function) {
    forEachNode(function, [&](const Stmt &node) {
      const auto *launch = dyn_cast<CUDAKernelCallExpr>(&node);
      if (launch && usesDefaultStream(*launch, unit.ast()))
        if (std::optional<Location> where = unit.spelled(launch->getBeginLoc()))
          facts.add(*where, DefaultStreamLaunch{});
    });
  });
}

void propose(RuleContext &context) {
  reportByFile(context, context.facts().places<DefaultStreamLaunch>(), [](const Location &) {
    return "this launch is on the default stream, so it races with PyTorch's work on any other; "
           "launch on at::cuda::getCurrentCUDAStream()";
  });
}

} // namespace

static Rule defaultStreamRule() {
  return {.name = "hazard/default-stream",
          .phase = Phase::Hazards,
          .summary = "Reports a kernel launch that ignores the current stream.",
          .why = "PyTorch's other streams do not wait for the default one. Under "
                 "torch.cuda.stream() such a kernel can read its inputs too early, and a CUDA "
                 "graph cannot capture it.",
          .before = "scale<<<blocks, threads>>>(data, n);",
          .after = "scale<<<blocks, threads, 0, at::cuda::getCurrentCUDAStream()>>>(data, n);",
          .limits = "It finds a launch with no stream or a null one, and does not follow a stream "
                    "through variables. Copies and library calls are not looked at.",
          .observe = observe,
          .propose = propose};
}

static const Registration Rules{defaultStreamRule};

} // namespace thcm::hazard
