// A kernel template that one source launches and another instantiates.
#include "matchers/build/DeviceFlag.h"
#include "matchers/build/Macros.h"
#include "matchers/core/Match.h"
#include "matchers/core/Rule.h"

#include "clang/AST/Attr.h"

namespace thcm::build {
namespace {

using namespace clang::ast_matchers;

constexpr StringRef Flag = "-static-global-template-stub=false";

/// At the name of a kernel whose template has no body in the unit.
struct ForeignKernel {
  static constexpr StringRef Kind = "build/foreign-kernel";
  void fields(auto &) {}
};

void observe(const ParsedUnit &unit, Facts &facts) {
  if (!unit.ast().getLangOpts().CUDA || valueOfMacro(unit, "CUDART_VERSION") < 13000)
    return;
  auto kernel = functionDecl(hasAttr(clang::attr::CUDAGlobal));
  forEachMatch<clang::DeclRefExpr>(unit, declRefExpr(to(kernel)), [&](const auto &use) {
    const auto *function = llvm::cast<clang::FunctionDecl>(use.getDecl());
    const clang::FunctionTemplateDecl *generic = function->getPrimaryTemplate();
    if (generic && !function->isDefined() && !generic->getTemplatedDecl()->isDefined())
      if (std::optional<Location> place = unit.expanded(use.getLocation()))
        facts.add(*place, ForeignKernel{});
  });
}

void propose(RuleContext &context) {
  const Tree &tree = context.tree();
  const std::vector<Location> uses = context.facts().places<ForeignKernel>();
  if (uses.empty())
    return;
  const std::string why = "a kernel template is launched apart from its definition, which CUDA 13 "
                          "links only with " +
                          Flag.str();
  auto launches = [&](const SourceFile *main) {
    const Unit unit = tree.unitFor(*main);
    return llvm::any_of(uses, [&](auto &use) { return unit.files.contains(tree.find(use.file)); });
  };
  if (llvm::any_of(tree.files(), [](const SourceFile &file) {
        return !file.isCode() && StringRef(file.text).contains("static-global-template-stub");
      }))
    return;
  auto needsIt = [&](const Script &script, const Target &target) {
    return llvm::any_of(target.isBuiltByTorch() ? possibleSources(tree, script, target)
                                                : namedSources(tree, target),
                        launches);
  };
  if (!addDeviceFlag(context, Flag, Status::Exact, why, needsIt) &&
      context.covers(tree.file(uses[0].file)))
    context.report(Finding{.file = uses[0].file, .range = {uses[0].offset, uses[0].offset}}.manual(
        why + "; give nvcc that flag"));
}

} // namespace

static Rule kernelStubsRule() {
  return {.name = "build/kernel-stubs",
          .phase = Phase::Build,
          .summary = "Lets a kernel template be launched from a source that does not define it.",
          .why = "CUDA 13 makes the host's stub of such a kernel private to its source, so the "
                 "module has an undefined symbol.",
          .before = "CUDAExtension('ops', sources, extra_compile_args={'nvcc': ['-O2']})",
          .after = "extra_compile_args={'nvcc': ['-O2', '-static-global-template-stub=false']}",
          .limits = "nvcc knows the flag from CUDA 12.8 on. A build by make is reported.",
          .observe = observe,
          .propose = propose};
}

static const Registration Rules{kernelStubsRule};

} // namespace thcm::build
