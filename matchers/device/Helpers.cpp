// The plain renames of what THC's kernel headers offered.
#include "matchers/api/Porter.h"
#include "matchers/api/Rename.h"
#include "matchers/core/Calls.h"
#include "matchers/core/Legacy.h"
#include "matchers/core/Rule.h"

#include "llvm/Support/Path.h"

namespace thcm::device {
namespace {

bool isKernelHeader(const Include &include) {
  static constexpr StringRef Prefixes[] = {"THCApply",      "THCDeviceTensor", "THCReduce",
                                           "THCTensorInfo", "THCTensorSort",   "THCTensorType"};
  return llvm::any_of(Prefixes, [&](StringRef prefix) {
    return llvm::sys::path::filename(include.header).starts_with(prefix);
  });
}

/// A name without THC's prefix, such as TensorInfo, may be ATen's or anyone's.
bool refine(const RuleContext &context, const Mention &name, Finding &finding) {
  const SourceFile &file = *name.file;
  if (!isLegacyName(name.name) &&
      (llvm::is_contained({"::", ".", "->"}, file.spelling(name.first - 1)) ||
       llvm::none_of(context.tree().companions(file), [](const SourceFile *companion) {
         return llvm::any_of(companion->includes, isKernelHeader);
       })))
    return false;
  if (!context.makes(Change::Tensors, file))
    finding.manual("this goes together with the tensors; run the tensor rules too");
  finding.group = TreeWide;
  return true;
}

void portIndexBase(RuleContext &context) {
  std::vector<Mention> names = context.mentions();
  if (names.empty())
    return;
  bool isZero = llvm::any_of(context.tree().files(), [](const SourceFile &file) {
    return StringRef(file.text).contains("TH_INDEX_BASE=0");
  });
  // A build that defines it as 0 has the meaning of the later years.
  api::Porter porter(context, isZero ? std::optional(api::Era{201809, {201809}}) : std::nullopt);
  for (const Mention &name : names)
    if (Finding finding = name.finding(); porter.port(finding, api::Use::of(context, name)))
      context.report(std::move(finding));
}

} // namespace

static Rule tensorRule() {
  return withRenames(
      {.name = "device/tensor",
       .summary = "Ports THCDeviceTensor and toDeviceTensor to a small bundled header.",
       .why = "ATen's PackedTensorAccessor has no views, and its elements have no ldg() or data(). "
              "aten_compat/device_tensor.cuh keeps THC's methods, so kernels stay as they are.",
       .before = "THCDeviceTensor<real, 4> in = toDeviceTensor<real, 4>(state, input);",
       .after = "aten_compat::DeviceTensor<real, 4> in = "
                "aten_compat::to_device_tensor<real, 4>(input);",
       .limits = "toDeviceTensorCast is reported."},
      refine);
}

static Rule helpersRule() {
  return withRenames(
      {.name = "device/helpers",
       .summary = "Ports TensorInfo, reduceBlock and THC's other kernel helpers.",
       .why = "ATen has no public equivalent of most, so small bundled headers keep their "
              "behaviour. reduce_block adds in THC's order.",
       .before = "sum = reduceBlock(shared, blockDim.x, sum, thrust::plus<float>(), 0.f);",
       .after = "sum = aten_compat::reduce_block(shared, blockDim.x, sum, thrust::plus<float>(), "
                "0.f);",
       .limits = "A name that the tree defines for itself is left alone."},
      refine);
}

static Rule indexBaseRule() {
  return {.name = "device/index-base",
          .summary = "Ports TH_INDEX_BASE to the number that it stood for.",
          .why =
              "It was 1 in Lua Torch and for extensions of PyTorch up to 0.4.0, and 0 from 0.4.1 "
              "on or where the build defines it so.",
          .before = "int label = target[i] - TH_INDEX_BASE;",
          .after = "int label = target[i] - aten_compat::kIndexBase;",
          .limits = "Tensors of indices keep counting from 1 until you change that constant. "
                    "Where the tree's era leaves the number open, it is marked for review.",
          .handles = anyOf({"TH_INDEX_BASE"}),
          .propose = portIndexBase};
}

static Rule randomRule() {
  return withRenames(
      {.name = "device/random",
       .summary = "Gives a kernel cuRAND's MTGP32 states, seeded from PyTorch's generator.",
       .why = "THC kept these states for its own random numbers, and PyTorch has only Philox.",
       .before = "curandStateMtgp32 *states = THCRandom_generatorStates(state);",
       .after = "curandStateMtgp32 *states = aten_compat::mtgp32_states();",
       .limits = "The numbers differ from THC's, and torch.cuda.get_rng_state does not hold the "
                 "states."});
}

static const Registration Rules{tensorRule, helpersRule, indexBaseRule, randomRule};

} // namespace thcm::device
