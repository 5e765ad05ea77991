// What the analysis makes of each shape of functor. One parse serves all the rows.
#include "tests/support/InMemory.h"

#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::HasSubstr;

constexpr StringRef Prelude = R"(#include <THC/THCApply.cuh>
#include <algorithm>
__device__ void set(float *to, float value) { *to = value; }
__device__ void add(float &to, const float &term) { to += term; }
__device__ void elsewhere(const float &);
#if __CUDA_ARCH__ >= 350
#define LOAD(p) __ldg(p)
#else
#define LOAD(p) (*(p))
#endif
)";

/// The body of `operator()(float *a, float *b)`, and what its finding says.
constexpr std::pair<StringRef, StringRef> Rows[] = {
    {"*a = *b;", "(out, in)"},
    {"*b = *a;", "(in, out)"},
    {"a[0] = b[0];", "(out, in)"},
    {"*a += *b;", "(inout, in)"},
    {"++*a;", "(inout, in)"},
    {"*a = *b; *a *= *a;", "(out, in)"},
    {"if (*b) *a = 1;", "(maybe_out, in)"},
    {"if (*b) *a = 1; else *a = 2;", "(out, in)"},
    {"if (*b) return; *a = 1;", "(maybe_out, in)"},
    {"for (int i = 0; i < n; ++i) *a = i;", "(maybe_out, in)"},
    {"if (sizeof(*b) == 4) *a = 1;", "(out, in)"},
    {"*a = *b > 0 ? *a : *b;", "(inout, in)"},
    {"*a = std::max(*b, 1.f);", "(out, in)"},
    {"const float &x = *b; float *y = a; *y = x;", "(out, in)"},
    {"set(a, *b);", "(out, in)"},
    {"add(*a, *b);", "(inout, in)"},
    {"*a = *b * table[n];", "(out, in)"},
    {"float whole; *a = modff(*b, &whole);", "(out, in)"},
    {"if (*a) *b = 1;", "review pointwise/apply: now tensoriter::apply; if y overlaps itself"},
    {"*a = b[1];", "computes with an operand's address"},
    {"*a = b - table;", "computes with an operand's address"},
    {"++b; *a = *b;", "computes with an operand's address"},
    {"*(int *)a = 1;", "computes with an operand's address"},
    {"atomicAdd(a, *b);", "computes with an operand's address"},
    {"auto f = [&] { *a = *b; }; f();", "computes with an operand's address"},
    {"elsewhere(*b); *a = 1;", "reaches code that is missing"},
    {"*a = *b; *a += *b;", "uses one operand after writing another"},
    {"for (int i = 0; i < n; ++i) *a += *b;", "uses one operand after writing another"},
    {"*a = 1; *b = 2;", "uses one operand after writing another"},
    {"table[n] = *b;", "writes to memory that is not an operand"},
    {"atomicAdd(table + n, *b);", "writes to memory that is not an operand"},
    {"*a = 1; *a += *table;", "reads other memory after writing"},
    {"*a = LOAD(b);", "computes with an operand's address"},
    {"\n#ifdef __CUDA_ARCH__\n*a += *b;\n#else\n*a = *b;\n#endif\n", "(inout, in)"},
    {"*a = threadIdx.x;", "manual pointwise/apply: the functor uses threadIdx"},
};

TEST(Access, MarksEachOperandByWhatTheFunctorDoes) {
  std::string code = Prelude.str();
  for (auto [index, row] : llvm::enumerate(Rows))
    code += llvm::formatv("struct Op{0} {{ float *table; int n; __device__ void operator()(float "
                          "*a, float *b) {{ {1} } };\n"
                          "void call{0}(THCState *s, THCudaTensor *x, THCudaTensor *y) {{ "
                          "THC_pointwiseApply2(s, x, y, Op{0}()); }\n",
                          index, row.first);
  std::string findings = portOf({{"a.cu", code}}, {"pointwise"}).findings();
  llvm::SmallVector<StringRef> lines;
  StringRef(findings).split(lines, '\n', -1, /*KeepEmpty=*/false);
  ASSERT_EQ(lines.size(), std::size(Rows)) << findings;
  for (auto [line, row] : llvm::zip(lines, Rows))
    EXPECT_THAT(line.str(), HasSubstr(row.second.str())) << row.first.str();
}

TEST(Access, JoinsTheUnitsThatShareAHeader) {
  auto unit = [](const std::string &body) {
    return "#include \"run.cuh\"\nstruct Op { __device__ void operator()(float *a) { " + body +
           " } };\nvoid f(THCState *s, THCudaTensor *t) { run(s, t, Op()); }\n";
  };
  Ported ported = portOf({{"run.cuh", "#include <THC/THCApply.cuh>\ntemplate <class Op>\n"
                                      "void run(THCState *s, THCudaTensor *t, Op op) {\n"
                                      "  THC_pointwiseApply1(s, t, op);\n}\n"},
                          {"fill.cu", unit("*a = 1;")},
                          {"look.cu", unit("")}},
                         {"pointwise"});
  EXPECT_EQ(ported.findings(),
            "run.cuh:4: exact pointwise/apply: now tensoriter::apply on (maybe_out)\n");
}

TEST(Access, ReadsATreesOwnThcAndLeavesItsDefinition) {
  Ported ported = portOf(
      {{"THC/THCGeneral.h.in", "#cmakedefine USE_MAGMA\n#include <cuda_runtime.h>\n"
                               "#include <THGeneral.h>\nstruct THCState;\n"
                               "cudaStream_t THCState_getCurrentStream(THCState *);\n"
                               "cudaStream_t THCState_getCurrentStreamOnDevice(THCState *, int);\n"
                               "#define THCudaCheck(status) (void)(status)\n"},
       {"THC/THCApply.cuh",
        "#include \"THCGeneral.h\"\nstruct THCudaStorage { float *data; int device; };\n"
        "struct THCudaTensor { long *size, *stride; int nDimension; THCudaStorage *storage;\n"
        "  long storageOffset; };\n"
        "template <class A, class Op> bool THC_pointwiseApply1(THCState *s, A *a, const Op &op) {\n"
        "  return THC_pointwiseApply1(s, a, op);\n}\n"},
       {"THC/fill.cu",
        "#include \"THCApply.cuh\"\n"
        "struct One { __device__ void operator()(float *a) { *a = 1; } };\n"
        "void fill(THCState *s, THCudaTensor *t) { THC_pointwiseApply1(s, t, One()); }\n"}});
  EXPECT_EQ(ported.findings(),
            "THC/fill.cu:3: exact pointwise/apply: now tensoriter::apply on (out)\n");
}

TEST(Operations, SeeThroughATreesOwnTensorMacro) {
  Ported ported =
      portOf({{"a.cu", "#include <THC/THC.h>\n"
                       "#define THCIndexTensor_(NAME) THCudaLongTensor_##NAME\n"
                       "void f(THCState *s, THCudaLongTensor *a, THCudaLongTensor **b) {\n"
                       "  THCIndexTensor_(copy)(s, a, *b);\n"
                       "  THCIndexTensor_(neg)(s, a, *b++);\n}\n"}},
             {"pointwise"});
  EXPECT_THAT(ported.text("a.cu"), HasSubstr("tensoriter::thc::copy(s, a, *b);"));
  EXPECT_THAT(ported.findings(),
              HasSubstr("a.cu:5: manual pointwise/neg: an argument has side effects"));
}

} // namespace
} // namespace thcm::test
