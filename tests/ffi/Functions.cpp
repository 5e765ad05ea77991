#include "tests/support/InMemory.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

const std::string Import = "from torch.autograd import Function\n";

Ported ported(const std::string &text, const std::string &user = "") {
  return portOf({{"f.py", Import + text}, {"user.py", user}, {"a.cpp", "#include <ATen/ATen.h>\n"}},
                {"python"});
}

/// What becomes of the value that backward returns, in a Function with settings.
std::string gradients(const std::string &inputs, const std::string &value) {
  std::string text =
      ported("class F(Function):\n\tdef __init__(self, k): self.k = k\n"
             "\tdef forward(self, " +
             inputs + "):\n\t\treturn 0\n\tdef backward(self, g):\n\t\treturn " + value)
          .text("f.py");
  return StringRef(text).rsplit("return ").second.str();
}

TEST(Functions, RunForwardAndBackwardThroughTheirOldCalls) {
  Scratch tree(readTree(THCM_SOURCE_DIR "/fixtures/rules/python_functions/legacy"));
  ASSERT_EQ(runTool({"apply", ".", "--rules", "python"}, tree.path()).status, 1);
  Outcome outcome =
      run({"PYTHONPATH=.", "python", THCM_SOURCE_DIR "/tests/ffi/call_functions.py"}, tree.path());
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST(Functions, GiveTheInstanceNoGradient) {
  EXPECT_EQ(gradients("a", "g"), "None, g");
  EXPECT_EQ(gradients("a", "(g,)"), "(None, g,)");
  EXPECT_EQ(gradients("a, b", "(g, g)"), "(None, g, g)");
  EXPECT_EQ(gradients("a, b", "(g), (g)"), "None, (g), (g)");
  EXPECT_EQ(gradients("a, b", "both(g)"), "(None,) + tuple(both(g))");
  EXPECT_EQ(gradients("a, b", "(g,) + (None,)"), "(None,) + tuple((g,) + (None,))");
  EXPECT_EQ(gradients("a, b", "g.clone()"), "None, g.clone(), None");
}

TEST(Functions, ThatWorkThroughApplyStay) {
  const std::string text = "class F(Function):\n  def forward(self, x):\n    return x\n";
  EXPECT_THAT(ported(text, "from f import F\nF.apply(1)\n").findings(), IsEmpty());
  EXPECT_THAT(ported(text, "import f\nf.F()(1)\n").findings(), HasSubstr("exact"));
  EXPECT_THAT(ported(text, "import f\nf.F().forward(1)\n").findings(), HasSubstr("manual"));
  EXPECT_THAT(ported("from autograd_of_ours import Function as Base\n"
                     "class F(Base):\n  def forward(self, x):\n    return x\n")
                  .findings(),
              IsEmpty());
}

TEST(Functions, ThatKeepAnOutputAreForReview) {
  EXPECT_THAT(
      ported("class F(Function):\n  def forward(self, x):\n    self.y = x + 1\n    return self.y\n")
          .findings(),
      HasSubstr("review python/static-function: F is now static, and its calls work as they are; "
                "y holds an output"));
}

TEST(Functions, InALatin1FileKeepTheirBytes) {
  Ported port = portOf({{"f.py", "# coding: latin-1\n" + Import +
                                     "class F(Function):\n  def forward(self, x):\n"
                                     "    return '\xE9', self.k  # \xE9\n"},
                        {"a.cpp", "#include <ATen/ATen.h>\n"}},
                       {"python"});
  EXPECT_THAT(port.text("f.py"), HasSubstr("return '\xE9', ctx.k  # \xE9\n"));
}

} // namespace
} // namespace thcm::test
