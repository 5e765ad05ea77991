#include "tool/output/Explain.h"
#include "matchers/core/Legacy.h"
#include "matchers/core/Source.h"
#include "tool/support/Resources.h"

#include "llvm/Support/raw_ostream.h"

#include <gmock/gmock.h>
#include <set>

namespace thcm::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string explained(StringRef subject) {
  std::string text;
  llvm::raw_string_ostream out(text);
  if (Error error = explain(subject, out))
    return "error: " + toString(std::move(error));
  return text;
}

TEST(ExplainSymbol, TakesASymbolAsPeopleWriteIt) {
  for (auto [symbol, rule] : {std::pair("THCudaMalloc(state, 4)", "memory/malloc\n"),
                              {"THCNumerics<T>::lt", "device/numerics\n"},
                              {"at::cuda::CUDA_tensor_apply2", "pointwise/apply\n"},
                              {"<THC/THCDeviceUtils.cuh>", "include/header\n"},
                              {"'AT_CHECK'", "aten/check\n"}})
    EXPECT_THAT(explained(symbol), StartsWith(rule)) << symbol;
}

TEST(ExplainSymbol, ShowsItsOwnRenameAndHeader) {
  EXPECT_THAT(explained("THCudaBlas_Dgemm"),
              AllOf(HasSubstr("gemm<double>, from <aten_compat/cuda_blas.h>"),
                    Not(HasSubstr("THCudaBlas_Dger "))));
}

TEST(ExplainSymbol, ShowsATensorFunctionsForms) {
  EXPECT_THAT(
      explained("THCudaTensor_select"),
      AllOf(HasSubstr("THTensor_select(a, b, c, d) "),
            HasSubstr("a.set_(a.select(c, d)), from <ATen/core/Tensor.h>; if b == null\n")));
  EXPECT_THAT(explained("THDoubleTensor_newWithSize2d"),
              HasSubstr("aten_compat::empty<double>(at::kCPU, a, b), from <aten_compat/tensor.h>; "
                        "until 2018-07\n"));
  EXPECT_THAT(explained("THCudaTensor_potrf"),
              AllOf(StartsWith("No rule ports"), HasSubstr("linalg_cholesky")));
  EXPECT_THAT(explained("torch.utils.ffi"), StartsWith("ffi/"));
}

TEST(ExplainSymbol, SaysWhatToWriteWhereNoRulePorts) {
  EXPECT_THAT(explained("THCCachingHostAllocator_emptyCache"),
              AllOf(StartsWith("No rule ports"), HasSubstr("pinned_memory")));
  EXPECT_THAT(explained("THRESHOLD"), StartsWith("error: "));
  EXPECT_THAT(explained("the"), StartsWith("error: "));
}

TEST(ExplainSymbol, AnswersForEveryNameOfTheReferenceThc) {
  std::set<std::string> names;
  for (const Resource &resource : resourcesUnder("tool/reference")) {
    SourceFile file(resource.path.str(), resource.text.str(), Language::Header);
    for (size_t i = 0; i < file.tokens.size(); ++i)
      if (file.is(i, tok::raw_identifier) && isLegacyName(file.spelling(i)))
        names.insert(file.spelling(i).str());
  }
  EXPECT_GT(names.size(), 200U);
  for (const std::string &name : names)
    EXPECT_THAT(explained(name), Not(StartsWith("error: ")));
}

} // namespace
} // namespace thcm::test
