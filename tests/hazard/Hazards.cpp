#include "tests/support/InMemory.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::HasSubstr;

std::string hazards(const std::string &code, const std::string &python = "") {
  return portOf({{"ops.cpp",
                  "#include <torch/extension.h>\nusing at::Tensor; void use(void *);\n" + code},
                 {"layer.py", python}},
                {"hazard"})
      .findings();
}

TEST(RawPointer, OfATensorThatSomethingTookCareOf) {
  EXPECT_EQ(hazards(R"(
    void copied(Tensor x) { use(x.contiguous().data_ptr()); }
    void replaced(Tensor x) { x = x.contiguous(); use(x.data_ptr()); }
    void fresh(Tensor x) { use(at::zeros(x.sizes()).data_ptr()); }
    void resized(Tensor out) { out.resize_({2}); use(out.data_ptr()); }
    long strided(Tensor x) { use(x.data_ptr()); return x.stride(0); }
    void check(const Tensor &x) { TORCH_CHECK(x.is_contiguous()); }
    void helped(Tensor x) { check(x); use(x.data_ptr()); }
    void inner(Tensor x) { use(x.data_ptr()); }
    void outer(Tensor x) { inner(x.contiguous()); }
    void back(Tensor x) { x = x.contiguous(); x.t_(); x.t_(); use(x.data_ptr()); }
  )"),
            "");
}

TEST(RawPointer, IsReportedOnceForAFile) {
  EXPECT_EQ(hazards(R"(void discarded(Tensor x) { x.contiguous(); use(x.data_ptr()); }
    void like(Tensor x) { Tensor y = at::empty_like(x); use(y.data_ptr()); }
    void inner(Tensor x) { use(x.data_ptr()); }
    void outer(Tensor x) { inner(x.contiguous().t()); }
  )"),
            "ops.cpp:3: hazard hazard/raw-pointer: x may have any strides, and its raw pointer "
            "ignores them; call .contiguous(), or check is_contiguous() (also on lines 4, 5)\n");
}

TEST(RawPointer, IsFoundInATemplateThatHasItsCallersName) {
  EXPECT_THAT(hazards(R"(template <typename T> void fill(Tensor x) { use(x.data_ptr()); }
    void fill(Tensor x) { fill<float>(x); })"),
              HasSubstr("hazard/raw-pointer"));
}

TEST(RawPointer, DependsOnWhatPythonPasses) {
  const char *code = R"(void fill(Tensor x) { use(x.data_ptr()); }
    PYBIND11_MODULE(ops, m) { m.def("fill", fill); })";
  EXPECT_THAT(hazards(code, "def f(x): ops.fill(x.data)"), HasSubstr("hazard/raw-pointer"));
  EXPECT_EQ(hazards(code, "def f(x):\n assert x.is_contiguous()\n ops.fill(x)\n"
                          "def g(x): ops.fill(x.new_zeros(3))"),
            "");
}

TEST(LikeThenView, OnlyWhereTheStridesMayBeOdd) {
  EXPECT_THAT(hazards("void f(Tensor x) { at::ones_like(x).view(-1); }"),
              HasSubstr("ones_like now keeps the strides of its argument, which may be"));
  EXPECT_THAT(hazards("void f(Tensor x) { at::ones_like(x.t()).view(-1); }"),
              HasSubstr("which is transposed"));
  EXPECT_EQ(hazards(R"(
    void asked(Tensor x) { at::zeros_like(x.t(), {}, at::MemoryFormat::Contiguous).view(-1); }
    void dense(Tensor x) { at::zeros_like(x.contiguous()).view(-1); }
    void reshaped(Tensor x) { at::zeros_like(x.t()).reshape(-1); }
  )"),
            "");
}

TEST(UnexpandedFormat, IsToldFromOtherPerCentSigns) {
  EXPECT_THAT(hazards(R"(void f(int n) { AT_ERROR("got {} rows", n); })"), HasSubstr("prints {}"));
  EXPECT_EQ(hazards(R"(void f(int n, int d) {
    TORCH_CHECK(n%d == 0);
    TORCH_CHECK(n %d == 0, "n%d must be 0, and n % d is ", n % d, ", 100% of it");
    printf("%d", n);
  })"),
            "");
}

TEST(DefaultStream, InTemplatesAndMacrosButNotInPlainCuda) {
  const std::string code = R"(__global__ void idle() {}
    #define LAUNCH() idle<<<1, 1, 0, nullptr>>>()
    template <int N> void unused() { idle<<<N, N>>>(); }
    void used() { LAUNCH(); })";
  EXPECT_THAT(portOf({{"a.cu", "#include <ATen/ATen.h>\n" + code}}, {"hazard"}).findings(),
              testing::MatchesRegex("a.cu:3: hazard hazard/default-stream.*on line 4.\n"));
  EXPECT_EQ(portOf({{"a.cu", code}}, {"hazard"}).findings(), "");
}

} // namespace
} // namespace thcm::test
