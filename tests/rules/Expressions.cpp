// The expression builder's two laws: operands keep their brackets, and their number of evaluations.
#include "matchers/core/Expression.h"
#include "tests/support/InMemory.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::HasSubstr;

/// The port of a function that returns `expression`.
std::string portOfValue(const std::string &expression, const std::string &before = "") {
  Ported ported = portOf({{"a.cu", "#include <THC/THC.h>\n#include <THC/THCNumerics.cuh>\n"
                                   "#include <THC/THCDeviceUtils.cuh>\n" +
                                       before + "\nfloat f(float a, float b, int n) { return " +
                                       expression + "; }\n"}});
  EXPECT_EQ(ported.port.count(Status::Manual), 0) << ported.findings();
  return ported.text("a.cu");
}

TEST(Expression, BracketsANestedCallOnlyWhereItMust) {
  EXPECT_THAT(portOfValue("THCNumerics<float>::mul(THCNumerics<float>::add(a, b), a)"),
              HasSubstr("return (a + b) * a;"));
  EXPECT_THAT(portOfValue("THCNumerics<float>::add(THCNumerics<float>::mul(a, b), a)"),
              HasSubstr("return a * b + a;"));
  EXPECT_THAT(portOfValue("THCNumerics<float>::neg(THCNumerics<float>::neg(a))"),
              HasSubstr("return -(-a);"));
}

TEST(Expression, BracketsUnderAndOverMacros) {
  EXPECT_THAT(portOfValue("THCNumerics<float>::mul(SUM, a)", "#define SUM a + b"),
              HasSubstr("return (SUM) * a;"));
  EXPECT_THAT(portOfValue("TWICE(THCNumerics<float>::add(a, b))", "#define TWICE(x) x * 2"),
              HasSubstr("TWICE((a + b))"));
  EXPECT_THAT(portOfValue("ADD(a, b) * 2", "#define ADD(x, y) THCNumerics<float>::add(x, y)"),
              HasSubstr("#define ADD(x, y) ((x) + (y))"));
}

TEST(Expression, AsTextGetsTheSameBrackets) {
  EXPECT_EQ(substitute("$0.size($1) - $1", {"*t", "d + 1"}), "(*t).size(d + 1) - (d + 1)");
}

} // namespace
} // namespace thcm::test
