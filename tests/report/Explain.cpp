#include "tool/explain/Explain.h"
#include "matchers/core/Legacy.h"
#include "matchers/core/Source.h"
#include "tool/census/RuleSet.h"
#include "tool/explain/Errors.h"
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
  for (const Resource &resource : resourcesUnder("tool/verify/reference")) {
    SourceFile file(resource.path.str(), resource.text.str(), Language::Header);
    for (size_t i = 0; i < file.tokens.size(); ++i)
      if (file.is(i, tok::raw_identifier) && isLegacyName(file.spelling(i)))
        names.insert(file.spelling(i).str());
  }
  EXPECT_GT(names.size(), 200U);
  for (const std::string &name : names)
    EXPECT_THAT(explained(name), Not(StartsWith("error: ")));
}

TEST(ExplainError, NamesTheRuleForEachToolsWording) {
  for (auto [error, rule] :
       {std::pair("ops.cu(12): error: identifier \"THCudaMalloc\" is undefined", "memory/malloc"),
        {"ops.cpp:3:1: \033[31merror:\033[0m \xE2\x80\x98THCState\xE2\x80\x99 does not name a type",
         "state/variable"},
        {"ops.cpp:9:3: error: use of undeclared identifier 'AT_CHECK'", "aten/check"},
        {"error: namespace \"thrust\" has no member \"sort\"", "include/missing"},
        {"error: class \"cudaDeviceProp\" has no member \"clockRate\"", "cuda/renamed"},
        {"ImportError: _C.so: undefined symbol: THCudaTensor_resizeAs", "tensor/call"},
        {"AttributeError: module 'numpy' has no attribute 'float'.", "python/renamed"},
        {"ImportError: cannot import name 'Sequence' from 'collections' (/usr/lib)",
         "python/renamed"},
        {"NameError: name 'xrange' is not defined", "python/python2"}})
    EXPECT_THAT(explained(error), HasSubstr(std::string("Rule:  ") + rule + ". ")) << error;
}

TEST(ExplainError, FindsEachCauseInALogOnce) {
  const std::string text =
      explained("running build_ext\ng++ -c a.cpp\n"
                "a.cpp:1:10: fatal error: THC/THC.h: No such file or directory\n"
                "b.cpp:1:10: fatal error: TH/TH.h: No such file or directory\n"
                "nvcc fatal   : Unsupported gpu architecture 'compute_30'\n");
  EXPECT_EQ(StringRef(text).count("Cause:"), 2);
}

TEST(ExplainError, EachKnownOneIsFoundByItsExample) {
  for (const Diagnosis &known : knownErrors()) {
    const std::vector<Diagnosis> found = diagnose(known.error);
    ASSERT_EQ(found.size(), 1) << known.error;
    EXPECT_EQ(found[0].cause, known.cause);
    EXPECT_NE(findRule(known.rule) != nullptr, !known.fix.empty()) << known.error;
  }
}

TEST(ExplainError, SaysSoWhenItKnowsNothingAndGuessesOnlyWhatIsClose) {
  EXPECT_THAT(explained("error: 'width' was not declared in this scope"),
              StartsWith("error: nothing is known"));
  EXPECT_THAT(explained("aten/chek"), HasSubstr("did you mean 'aten/check'?"));
  EXPECT_THAT(explained("banana"), AllOf(StartsWith("error: "), Not(HasSubstr("did you mean"))));
}

} // namespace
} // namespace thcm::test
