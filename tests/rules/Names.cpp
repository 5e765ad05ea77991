// What the compiler says a name means decides its port, and not how it is spelled.
#include "tests/support/InMemory.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Ported portCode(const std::string &code) {
  return portOf({{"a.cpp", "#include <THC/THC.h>\n" + code}});
}

std::string textOf(const std::string &code) {
  Ported ported = portCode(code);
  EXPECT_EQ(ported.port.count(Status::Manual), 0) << ported.findings();
  return ported.text("a.cpp");
}

TEST(State, LeavesOnlyTheFunctionThatTookIt) {
  std::string text = textOf(R"(
static int grow(THCState *state, int n) { return n + 1; }
struct Bag { int grow(int by, int n) { return by + n; } };
namespace other { int grow(int by, int n) { return by * n; } }
int f(THCState *state, Bag bag) {
  int (*pointer)(int, int) = other::grow;
  return grow(state, 1) + bag.grow(2, 3) + other::grow(4, 5) + pointer(6, 7);
})");
  EXPECT_THAT(text, HasSubstr("grow(1) + bag.grow(2, 3) + other::grow(4, 5)"));
  EXPECT_THAT(text, HasSubstr("int grow(int by, int n) { return by + n; }"));
}

TEST(State, RenamesAFunctionThatWouldMeetAnOverload) {
  EXPECT_THAT(textOf(R"(
static int size(double x) { return 8; }
static int size(THCState *state, float x) { return 4; }
int f(THCState *state) { return size(1.0f) - size(state, 1.0); })"),
              HasSubstr("return size(1.0f) - size_gpu(1.0);"));
}

TEST(State, GoesFromAllOverridersAndFromCallsThatUseDefaults) {
  std::string text = textOf(R"(
struct Base { virtual int run(THCState *state, int n = 1) = 0; };
struct Leaf : Base { int run(THCState *, int n) override { return n; } };
int f(THCState *s, Base &base) { return base.run(s); })");
  EXPECT_THAT(text, HasSubstr("int run(int n) override"));
  EXPECT_THAT(text, HasSubstr("base.run();"));
}

TEST(State, GoesFromConstructorsAndLambdas) {
  std::string text = textOf(R"(
struct One { explicit One(THCState *) {} };
struct Two : One { Two(THCState *s, int) : One(s) {} };
int f(THCState *state) {
  One one(state);
  Two two{state, 2}, *three = new Two(state, 3);
  auto same = [](THCState *, int n) { return n; };
  return same(state, 4);
})");
  EXPECT_THAT(text, HasSubstr("Two(int) : One() {}"));
  EXPECT_THAT(text, HasSubstr("One one;\n  Two two{2}, *three = new Two(3);"));
  EXPECT_THAT(text, HasSubstr("return same(4);"));
}

TEST(State, InACallThatWasNeverCompiledIsForReview) {
  Ported ported = portCode("static int one(THCState *state) { return 1; }\n"
                           "#define UNUSED() one(state)\n");
  EXPECT_THAT(ported.text("a.cpp"), HasSubstr("#define UNUSED() one()"));
  EXPECT_THAT(ported.findings(), HasSubstr("review state/variable"));
}

TEST(State, TakesItsForwardDeclarationAlong) {
  EXPECT_THAT(textOf("struct THCState;\ntypedef struct THCState THCState;\n"
                     "int one(THCState *state) { return 1; }\n"),
              Not(HasSubstr("THCState")));
}

TEST(Half, IsRetypedOnlyWhereItIsTheType) {
  std::string text = portOf({{"a.cu", R"(#include <THC/THC.h>
namespace ops {
inline int split(int n) { int half = n / 2; return n - half; }
template <typename T> struct Limit {};
template <> struct Limit<half> {};
}
half *first(THCState *state, THCudaHalfTensor *t) { return THCudaHalfTensor_data(state, t); }
)"}})
                         .text("a.cu");
  EXPECT_THAT(text, HasSubstr("int half = n / 2; return n - half;"));
  EXPECT_THAT(text, HasSubstr("Limit<at::Half>"));
}

TEST(ArgCheck, KeepsTheSideEffectsOfItsMessage) {
  std::string text = textOf(R"(
static int calls;
static int next() { return ++calls; }
static int twice(int n) { return 2 * n; }
void f(int n) {
  THArgCheck(n > 0, 1, "%d", next());
  THArgCheck(n > 1, 1, "%d", twice(n));
})");
  EXPECT_THAT(text, HasSubstr(R"(aten_compat::arg_check(n > 0, 1, "%d", next());)"));
  EXPECT_THAT(text, HasSubstr("TORCH_CHECK(n > 1, twice(n));"));
}

TEST(Error, IsFormattedByPrintfWhereAStreamWouldDiffer) {
  std::string text = textOf(R"(
void f(int n, unsigned u, const char *name) {
  THError("%u", n);
  THError("%s", name);
  THError("%d of %u", n, u);
})");
  EXPECT_THAT(text, HasSubstr(R"(aten_compat::format("%u", n))"));
  EXPECT_THAT(text, HasSubstr(R"(aten_compat::format("%s", name))"));
  EXPECT_THAT(text, HasSubstr(R"(TORCH_CHECK(false, n, " of ", u);)"));
}

TEST(Tensor, ThatIsDeducedLosesItsStar) {
  EXPECT_THAT(
      textOf("static void f(THFloatTensor *a, float *p) { const auto *b = a; auto *q = p; }"),
      HasSubstr("{ auto b = a; auto *q = p; }"));
}

TEST(Tensor, LivesAsLongAsAReferenceToItsElement) {
  EXPECT_THAT(textOf(R"(static float f(THFloatTensor *a) {
  float &first = THFloatTensor_data(THFloatTensor_newClone(a))[0];
  return first;
})"),
              HasSubstr("first = aten_compat::retain("));
}

} // namespace
} // namespace thcm::test
