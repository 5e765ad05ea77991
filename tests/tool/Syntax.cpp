#include "matchers/core/Syntax.h"

#include "matchers/core/Legacy.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

namespace thcm {
namespace {

Mention firstF(const SourceFile &file) {
  return mentionAt(file, file.tokenAt(file.text.find('F')));
}

/// The template arguments and the arguments of the call of `F`.
std::string argsOf(const std::string &code) {
  SourceFile file("a.cu", code, Language::Cuda);
  std::optional<Call> call = callOf(firstF(file));
  if (!call)
    return "no call";
  auto list = [&](llvm::ArrayRef<Range> items) {
    return llvm::join(llvm::map_range(items, [&](Range item) { return file.slice(item); }), "|");
  };
  return "<" + list(call->templateArgs) + ">" + list(call->args);
}

TEST(Syntax, SplitsArguments) {
  EXPECT_EQ(argsOf("F()"), "<>");
  EXPECT_EQ(argsOf("F(a, g(b, c), {d, e})"), "<>a|g(b, c)|{d, e}");
  EXPECT_EQ(argsOf("F(a, Op<b, c<d>>(e))"), "<>a|Op<b, c<d>>(e)");
  EXPECT_EQ(argsOf("F(a < b, c > d)"), "<>a < b|c > d");
  EXPECT_EQ(argsOf("F<a, b<c, d>>(e)"), "<a|b<c, d>>e");
  EXPECT_EQ(argsOf("F(\",\", /* , */ ',')"), "<>\",\"|','");
  EXPECT_EQ(argsOf("#define M F(a,\\\nb)"), "<>a|b");
}

TEST(Syntax, GivesAnEmptyArgumentAnEmptyRange) {
  SourceFile file("a.cu", "F( , b)", Language::Cuda);
  EXPECT_EQ(callOf(firstF(file))->args[0], (Range{3, 3}));
}

TEST(Syntax, RefusesACallThatIsNotAllThere) {
  EXPECT_EQ(argsOf("F;"), "no call");
  EXPECT_EQ(argsOf("#define M F(a,\nb)"), "no call");
  EXPECT_EQ(argsOf("F(a,\n#if X\nb\n#endif\n)"), "no call");
}

TEST(Syntax, TellsStatements) {
  auto isStatement = [](const std::string &code) {
    SourceFile file("a.cu", code, Language::Cuda);
    return callOf(firstF(file))->isBlockStatement();
  };
  EXPECT_TRUE(isStatement("{ F(); }"));
  EXPECT_TRUE(isStatement("{ x;\n#if A\n::F(); }"));
  EXPECT_FALSE(isStatement("{ if (x) F(); }"));
  EXPECT_FALSE(isStatement("{ for (x; F(); y) {} }"));
}

TEST(Source, SpellsEqualConditionsAlike) {
  SourceFile file("a.h",
                  "#ifndef A\nx\n#endif\n#if !defined(A)\ny\n#elif B > 1\n#else\nz\n#endif\n",
                  Language::Header);
  auto at = [&](char c) { return file.conditionsAt(file.text.find(c)); };
  EXPECT_EQ(at('x'), (Conditions{{"defined A", false}}));
  EXPECT_EQ(at('y'), at('x'));
  EXPECT_EQ(at('z'), (Conditions{{"defined A", true}, {"B > 1", false}}));
}

TEST(Legacy, KnowsNamesFromLookalikes) {
  for (StringRef name : {"THCState", "THError", "THFloatTensor_data", "__THCudaCheck", "TH_API"})
    EXPECT_TRUE(isLegacyName(name)) << name.str();
  for (StringRef name : {"THRESHOLD", "THREADS", "TH_SIZE", "THC", "THRUST_VERSION", "THash"})
    EXPECT_FALSE(isLegacyName(name)) << name.str();
}

} // namespace
} // namespace thcm
