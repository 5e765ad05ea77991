// Generic files in the forms that the fixtures lack. A quick run proposes from tokens alone, and
// these rules read nothing else.
#include "tests/support/InMemory.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string generic(const std::string &path, const std::string &body) {
  return "#ifndef TH_GENERIC_FILE\n#define TH_GENERIC_FILE \"" + path + "\"\n#else\n" + body +
         "\n#endif\n";
}

std::string includer(const std::string &path, const std::string &types) {
  return "#include \"op.h\"\n#include \"" + path + "\"\n#include <THGenerate" + types + ".h>\n";
}

Ported quickPort(Files files) {
  files.emplace("op.h", "#include <TH/TH.h>\n#define op_(NAME) TH_CONCAT_3(op_, Real, NAME)\n");
  Ported ported = portOf(files, {}, {.quick = true});
  ported.port.plan = planFor(ported.port.tree, ported.port.findings);
  return ported;
}

Ported portBody(const std::string &body, const std::string &types = "FloatTypes") {
  return quickPort({{"op.cpp", includer("generic/op.c", types)},
                    {"generic/op.c", generic("generic/op.c", body)}});
}

TEST(Generic, DispatchesOverTheDtypesThatTheFileWasIncludedFor) {
  auto text = [](const std::string &types) {
    return portBody("void op_(f)(THTensor *x, real a) {}", types).text("generic/op.c");
  };
  EXPECT_THAT(text("FloatTypes"),
              AllOf(HasSubstr("AT_DISPATCH_FLOATING_TYPES(x."), HasSubstr("x, double a)")));
  EXPECT_THAT(text("IntTypes"),
              AllOf(HasSubstr("AT_DISPATCH_INTEGRAL_TYPES(x."), HasSubstr("x, int64_t a)")));
  EXPECT_THAT(text("AllTypes"),
              AllOf(HasSubstr("AT_DISPATCH_ALL_TYPES(x."), HasSubstr("(x, a.to<scalar_t>())")));
  EXPECT_THAT(text("ShortType"), HasSubstr("}), at::kShort);"));
}

TEST(Generic, AnotherUnitCallsTheDispatchOrAnInstantiation) {
  Ported ported = quickPort(
      {{"a.cpp", includer("generic/a.c", "FloatTypes")},
       {"b.cpp", includer("generic/b.c", "FloatTypes")},
       {"generic/a.c", generic("generic/a.c", "void op_(clear)(THTensor *x) {}\n"
                                              "void op_(fill)(real *x) {}")},
       {"generic/b.c", generic("generic/b.c", "void op_(clear)(THTensor *x);\n"
                                              "void op_(fill)(real *x);\n"
                                              "static void op_(run)(THTensor *x, real *y) {\n"
                                              "  op_(clear)(x);\n  op_(fill)(y);\n}")}});
  EXPECT_THAT(ported.text("generic/a.c"), HasSubstr("template void op_fill<double>(double *x);"));
  EXPECT_THAT(ported.text("generic/b.c"),
              AllOf(HasSubstr("template <typename real>\nvoid op_fill(real *x);"),
                    HasSubstr("  op_clear(x);\n  op_fill<real>(y);")));
}

TEST(Generic, ANameThatIsTakenGetsASuffix) {
  EXPECT_THAT(portBody("static int op_f;\nvoid op_(f)(THTensor *x) {}").text("generic/op.c"),
              HasSubstr("void op_f_generic(at::Tensor x)"));
}

TEST(Generic, DependentNamesGetTheirKeywords) {
  EXPECT_THAT(portBody("static void op_(f)(std::vector<real> v) {\n"
                       "  std::vector<real>::iterator at = v.front().part<2>();\n}")
                  .text("generic/op.c"),
              HasSubstr("typename std::vector<real>::iterator at = v.front().template part<2>()"));
}

TEST(Generic, ThreeAnglesCloseThreeLists) {
  EXPECT_THAT(portBody("static void op_(f)() { A<B<C<real>>>::type x; }").text("generic/op.c"),
              HasSubstr("typename A<B<C<real>>>::type x;"));
}

TEST(Generic, AFileThatCannotBeATemplateIsIncludedForEachDtype) {
  const std::pair<std::string, std::string> cases[] = {
      {"DEFINE_OP(add, real)", "is not a function"},
      {"void op_(f)(real *x) { op_(byHand)(x); }", "no generic file declares op_(byHand)"},
      {"#ifdef TH_REAL_IS_FLOAT\n#define EPS 1e-6\n#endif", "defines a macro"},
      {"void op_(f)(real *x) {\n#ifdef TH_REAL_IS_FLOAT\nfloat y = 1;\n#else\ndouble y = 2;\n"
       "#endif\n*x = y; }",
       "declares y"},
      {"void op_(f)(real *x) { *x =\n#ifdef TH_REAL_IS_FLOAT\n1\n#else\n2\n#endif\n; }",
       "a part of a statement"},
      {"void op_(f)() {\n#if defined(TH_REAL_IS_FLOAT) && FAST\nreturn;\n#endif\n}",
       "also tests something else"},
      {"#ifdef TH_REAL_IS_FLOAT\nvoid op_(f)() {}\n#else\nvoid op_(f)() { g(); }\n#endif",
       "has another for other dtypes"}};
  for (const auto &[body, reason] : cases) {
    Ported ported = portBody(body);
    EXPECT_THAT(ported.findings(), HasSubstr(reason)) << body;
    EXPECT_THAT(ported.text("generic/op.c"), Not(HasSubstr("template"))) << body;
    EXPECT_THAT(ported.text("op.cpp"),
                AllOf(HasSubstr("#define real double\n"), Not(HasSubstr("THGenerate"))))
        << body;
  }
}

TEST(Generic, AFileThatStillNeedsThKeepsItsGenerateHeader) {
  Ported ported = portBody("void op_(f)(THTensor *x) { THTensor_(unheardOf)(x); }");
  EXPECT_THAT(ported.findings(), HasSubstr("manual generic/template"));
  EXPECT_THAT(ported.text("op.cpp"), HasSubstr("THGenerateFloatTypes.h"));
}

TEST(Generic, FilesThatShareADeclarationStayTogether) {
  Ported ported = quickPort(
      {{"a.cpp", includer("generic/a.c", "FloatTypes")},
       {"b.cpp", includer("generic/b.c", "FloatTypes")},
       {"c.cpp", includer("generic/c.c", "FloatTypes")},
       {"generic/a.c", generic("generic/a.c", "void op_(f)(real *x) {}\nDEFINE_OP(add, real)")},
       {"generic/b.c", generic("generic/b.c", "void op_(f)(real *x);")},
       {"generic/c.c", generic("generic/c.c", "void op_(g)(real *x) {}")}});
  EXPECT_THAT(ported.findings(), HasSubstr("it shares declarations with generic/a.c"));
  EXPECT_THAT(ported.text("generic/c.c"), HasSubstr("template <typename real>"));
  EXPECT_THAT(ported.text("op.h"), HasSubstr("#define op_(NAME)"));
}

} // namespace
} // namespace thcm::test
