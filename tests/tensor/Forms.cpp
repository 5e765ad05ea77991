// One form of legacy code in each test.
#include "tests/support/InMemory.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Ported portFile(const std::string &code, std::optional<unsigned> era = {}) {
  PortOptions options;
  options.rules = llvm::cantFail(selectRules());
  options.rules.era = era;
  return {llvm::cantFail(portTree(treeOf({{"a.cpp", "#include <THC/THC.h>\n" + code}}), options))};
}

/// `body` is the body of a function of the tensors a, b and c.
Ported portBody(const std::string &body, std::optional<unsigned> era = {}) {
  return portFile(
      "static void f(THCState *state, THCudaTensor *a, THCudaTensor *b, THCudaTensor *c, "
      "int n) {\n" +
          body + "\n}\n",
      era);
}

/// The port of `body`, which must leave nothing to a person.
std::string textOf(const std::string &body, unsigned era = 2017) {
  Ported ported = portBody(body, era);
  EXPECT_EQ(ported.port.count(Status::Manual), 0) << ported.findings();
  return ported.text("a.cpp");
}

TEST(Era, DecidesHowOperandsPairAndShapesEnd) {
  std::string body = "THCudaTensor_cmul(state, a, a, b); THCudaTensor_resize2d(state, c, n, 2);";
  EXPECT_THAT(textOf(body, 2017),
              HasSubstr("a.mul_(aten_compat::paired(b, a)); aten_compat::resize(c, n, 2);"));
  EXPECT_THAT(textOf(body, 2019), HasSubstr("aten_compat::store(a, a.mul(b)); c.resize_({n, 2});"));
}

TEST(Era, IsInferredAndSaid) {
  Ported ported = portBody("THCudaTensor_resize1d(state, a, b->size[0]);");
  EXPECT_THAT(ported.findings(),
              HasSubstr("exact tensor/era: the tree is read as code of 2017, as a.cpp:3"));
  EXPECT_EQ(ported.port.count(Status::Review), 0);
}

TEST(Era, ThatIsUnknownMarksOnlyTheCallsThatDependOnIt) {
  Ported ported = portBody("THCudaTensor_resize1d(state, a, n);\nTHCudaTensor_zero(state, a);");
  EXPECT_THAT(ported.findings(), HasSubstr("a.cpp:3: review tensor/call"));
  EXPECT_THAT(ported.findings(), HasSubstr("a.cpp:4: exact tensor/call"));
}

TEST(Era, Of2014HasNoStateAndWorksInPlace) {
  Ported ported = portFile("static void f(THCudaTensor *a, THCudaTensor *b) {\n"
                           "  THCudaTensor_cadd(a, 2, b);\n}\n");
  EXPECT_THAT(ported.text("a.cpp"), HasSubstr("a.add_(aten_compat::paired(b, a), 2);"));
  EXPECT_THAT(ported.findings(), HasSubstr("code of 2014"));
}

TEST(Call, TellsAddmmsOrdersApartByItsArguments) {
  EXPECT_THAT(textOf("THCudaTensor_addmm(state, a, 0, a, n, b, c);"),
              HasSubstr("a.addmm_(b, c, 0, static_cast<float>(n));"));
  EXPECT_THAT(textOf("THCudaTensor_addmm(state, a, a, b, c, 0, n);", 2019),
              HasSubstr("aten_compat::assign(a, a.addmm(b, c, 0, static_cast<float>(n)));"));
}

TEST(Call, EvaluatesEachArgumentOnce) {
  EXPECT_THAT(
      textOf("THCudaTensor *all[] = {a, b};\nTHCudaTensor_exp(state, c, all[n++]);"),
      HasSubstr(
          "{\n  auto arg1 = all[n++];\n  at::exp_out(aten_compat::resize_as(c, arg1), arg1);\n}"));
}

TEST(Call, TakesEachArgumentsTypeFromTheCompiler) {
  EXPECT_THAT(textOf("{ THCudaTensor *beta = a; THCudaTensor_zero(state, beta); }\n"
                     "float beta = 1; THCudaTensor_addmm(state, a, beta, a, 1, b, c);"),
              HasSubstr("a.addmm_(b, c, beta, 1);"));
}

TEST(Call, ConvertsAScalarToTheElementTypeWhereThatChangesIt) {
  Ported ported = portFile("static void f(THIntTensor *t, float x, short n) {\n"
                           "  THIntTensor_mul(t, t, x); THIntTensor_add(t, t, n);\n}\n");
  EXPECT_THAT(ported.text("a.cpp"), HasSubstr("t.mul_(static_cast<int>(x)); t.add_(n);"));
}

TEST(Call, OfBlasKeepsItsFirstArgumentUnlessThatIsTheState) {
  const std::string rest = "'n', 'n', n, n, n, 1, p, n, p, n, 0, p, n);";
  for (const std::string state : {"", "state, "})
    EXPECT_THAT(textOf("float *p = 0; THCudaBlas_gemm(" + (state + rest)),
                HasSubstr("gemm<float>(" + rest));
}

TEST(Era, DecidesTheIndexBaseAndTheDotOfHalves) {
  const std::string body = "n -= TH_INDEX_BASE; THCudaBlas_Hdot(state, n, 0, 1, 0, 1);";
  EXPECT_THAT(textOf(body, 2017), HasSubstr("kIndexBase; aten_compat::cuda::dot_in_float<"));
  EXPECT_THAT(textOf(body, 2018), HasSubstr("n -= 0; aten_compat::cuda::dot<"));
  EXPECT_THAT(portBody(body).findings(), HasSubstr("review device/index-base"));
}

TEST(Storage, IsComparedByItsMemory) {
  EXPECT_THAT(textOf("n = a->storage != THCudaTensor_storage(state, b);"),
              HasSubstr("n = !aten_compat::same_storage(aten_compat::storage_or_null(a), "
                        "aten_compat::storage_or_null(b));"));
}

TEST(Call, OnAFieldWorksInPlace) {
  EXPECT_THAT(textOf("struct { THCudaTensor *w; } layer = {a}, *p = "
                     "&layer;\nTHCudaTensor_cmul(state, p->w, p->w, b);"),
              HasSubstr("p->w.mul_(aten_compat::paired(b, p->w));"));
}

TEST(Call, StillRefusesANegativeDimension) {
  EXPECT_THAT(textOf("n = THCudaTensor_size(state, a, 1) + THCudaTensor_stride(state, a, n);"),
              HasSubstr("a.size(1) + aten_compat::stride(a, n);"));
}

TEST(Call, KeepsCommentsAndPrecedence) {
  EXPECT_THAT(textOf("THCudaTensor_fill(state, n ? a : b, /* none */ 0);"),
              HasSubstr("(n ? a : b).fill_( /* none */ 0);"));
}

TEST(Call, WithNoMatchIsReported) {
  EXPECT_THAT(portBody("THCudaTensor_lshift(state, a, b, 2);").findings(),
              HasSubstr("manual tensor/call: no ATen call is known to match THCudaTensor_lshift"));
}

TEST(Field, ThatIsWrittenIsReported) {
  EXPECT_THAT(portBody("a->size[0] *= 2;").findings(),
              HasSubstr("manual tensor/field: ATen's size cannot be written"));
}

TEST(Field, IsPortedInABranchWithNoLegacyName) {
  EXPECT_THAT(textOf("#ifdef DEBUG\nif (a) n = a->stride[0];\n#endif"),
              HasSubstr("if (a.defined()) n = a.stride(0);"));
}

TEST(Null, FollowsATensorThroughAPointerToIt) {
  EXPECT_THAT(textOf("THCudaTensor **out = &a;\nif (NULL == *out || !*out) *out = NULL;"),
              HasSubstr("at::Tensor *out = &a;\nif (!(*out).defined() || !(*out).defined()) *out = "
                        "at::Tensor();"));
}

TEST(Null, IsTestedInTheArgumentOfAMacroThatTakesAnyCondition) {
  EXPECT_THAT(
      textOf("#define NEED(c) if (!(c)) puts(#c)\nNEED(a); NEED(n); THAssert(b);"),
      HasSubstr("if (!(c)) puts(#c)\nNEED(a.defined()); NEED(n); TORCH_CHECK(b.defined());"));
}

TEST(Call, ToCopyInHostCodeIsATens) {
  EXPECT_THAT(textOf("THCudaTensor_copy(state, a, b);"), HasSubstr("aten_compat::copy(a, b);"));
}

TEST(Release, TakesItsGuardAlong) {
  EXPECT_THAT(textOf("a = THCudaTensor_new(state);\nif (a != NULL) {\n  THCudaTensor_free(state, "
                     "a);\n}\nn = 1;"),
              HasSubstr("(at::kCUDA);\nn = 1;"));
}

TEST(Release, KeepsTheStatementThatAnElseNeeds) {
  EXPECT_THAT(
      textOf("a = THCudaTensor_new(state);\nif (n) THCudaTensor_free(state, a); else n = 1;"),
      HasSubstr("if (n) {} else n = 1;"));
}

TEST(Release, OfTheCallersTensorIsMarked) {
  EXPECT_THAT(portBody("THCudaTensor_free(state, a);").findings(),
              HasSubstr("review tensor/release"));
}

TEST(Ownership, OfAStructFromMallocHoldsItsUsersAndNothingElse) {
  Ported ported =
      portFile("struct Layer { THFloatTensor *weight; };\n"
               "Layer *make() { Layer *layer = (Layer *)malloc(sizeof(Layer)); return layer; }\n"
               "long rows(Layer *layer) { return layer->weight->size[0]; }\n"
               "static long count(THFloatTensor *t) { return THFloatTensor_nElement(t); }\n");
  EXPECT_THAT(ported.findings(), HasSubstr("make stays as it is: at a.cpp:3, 'layer'"));
  EXPECT_THAT(ported.text("a.cpp"), HasSubstr("{ THFloatTensor *weight; }"));
  EXPECT_THAT(ported.text("a.cpp"), HasSubstr("layer->weight->size[0]"));
  EXPECT_THAT(ported.text("a.cpp"), HasSubstr("count(at::Tensor t) { return t.numel(); }"));
}

TEST(Ownership, IsNotSpoiltByWhatCffiWrote) {
  Scratch tree({{"build/_ext.c", "#define _CFFI_\n#include <TH/TH.h>\nlong f(THFloatTensor *t);\n"
                                 "long call(void *p) { return f(p); }\n"},
                {"f.c", "#include <TH/TH.h>\nlong f(THFloatTensor *t) { return t->size[0]; }\n"}});
  Outcome outcome = runTool({"apply", "."}, tree.path());
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.err, HasSubstr("skipped 'build/_ext.c': cffi wrote it"));
  EXPECT_THAT(tree.read().at("f.cpp"), HasSubstr("return t.size(0);"));
}

TEST(Host, FunctionGetsOneFindingAndNoEdit) {
  Ported ported =
      portOf({{"a.c", "#include <luaT.h>\nint f(lua_State *L) {\n"
                      "  THFloatTensor *t = luaT_checkudata(L, 1, \"torch.FloatTensor\");\n"
                      "  THArgCheck(t->nDimension == 1, 1, \"a vector\");\n"
                      "  THFloatTensor_zero(t);\n  return 0;\n}\n"}});
  EXPECT_TRUE(ported.port.plan.empty());
  EXPECT_THAT(ported.findings(),
              testing::StartsWith("a.c:2: manual tensor/host: f stays as it is"));
  EXPECT_EQ(ported.port.findings.size(), 1) << ported.findings();
}

TEST(Ownership, OfALeakedTensorIsFineWhileItsDataStaysInScope) {
  EXPECT_THAT(textOf("THCudaTensor *d = THCudaTensor_newContiguous(state, a);\nfloat *p = "
                     "THCudaTensor_data(state, d);"),
              Not(HasSubstr("THC")));
  EXPECT_THAT(portBody("float *p;\n{ THCudaTensor *d = THCudaTensor_newContiguous(state, a);\n"
                       "p = THCudaTensor_data(state, d); }")
                  .findings(),
              HasSubstr("review tensor/release: kept alive"));
}

} // namespace
} // namespace thcm::test
