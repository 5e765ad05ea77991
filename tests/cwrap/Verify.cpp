// `verify --op` on the fixture framework.
#include "tests/cwrap/Framework.h"
#include "tool/verify/Gpu.h"

namespace thcm::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

const std::string Legacy = FrameworkRoot + "/legacy", Native = "src/ATen/native/cuda/";

class VerifyOperators : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override {
    if (GetParam() == "cuda" && !verification::firstGpu())
      GTEST_SKIP() << "there is no GPU";
  }

  Outcome verify(Words args, const Words &operators) const {
    args.insert(args.end(), {"--device", GetParam()});
    return runTool(withOperators(args, operators), ".",
                   {"TMPDIR=" + temporary.path(), "CXX=ccache g++"});
  }

  const Scratch temporary;
};

TEST_P(VerifyOperators, FindsThePortEquivalent) {
  Outcome outcome = verify({"verify", Legacy}, Portable);
  EXPECT_EQ(outcome.status, 0) << outcome;
  EXPECT_THAT(outcome.out,
              ContainsRegex("\nequivalent: .* 23 functions .* 8 of 8 operators exercised"));
}

TEST_P(VerifyOperators, FindsWhatAHandChangeBroke) {
  Scratch made(framework());
  runTool({"apply", ".", "--rules", "cwrap"}, made.path());
  Files files = edited(made.read(), Native + "CubeOp.cu", "cube(*in)", "cube(-*in)");
  files = edited(files, Native + "BlankOp.cu", "(self, b_mask)", "(self, mask)");
  files =
      edited(files, Native + "NegOp.cu", "at::namedinference::propagate_names", "std::make_pair");
  files = edited(files, Native + "GateOp.cu", "resize_like", "no_such_function");
  Scratch ported(files);

  Outcome outcome = verify({"verify", Legacy, ported.path()}, {"cube", "blank", "neg", "gate"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("different: cube: cuda_cube_out (half, contiguous): result[0, 0]"),
                    ContainsRegex("different: blank: .*broadcast row|different: blank: .*0-dim"),
                    ContainsRegex("different: neg: .*a named input"),
                    HasSubstr("not exercised: gate: the port does not build (error")));
}

INSTANTIATE_TEST_SUITE_P(Devices, VerifyOperators, testing::Values("cpu", "cuda"),
                         [](const auto &info) { return info.param; });

TEST(VerifyOperator, ThatIsNotPortedIsIncomplete) {
  Outcome outcome = runTool({"verify", Legacy, "--op", "total", "--format", "json"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("\"verdict\": \"not exercised\""),
                                 HasSubstr("a reduction"), HasSubstr("\"operator\": \"total\""),
                                 HasSubstr("0 of 1 operator exercised (0%)")));
}

TEST(VerifyOperator, KeepsControlCharactersOutOfItsText) {
  Files files;
  for (const auto &[path, text] : framework())
    files["\033[2J/" + path] = text;
  Outcome outcome = runTool({"verify", Scratch(files).path(), "--op", "total"});
  EXPECT_THAT(outcome.out, AllOf(HasSubstr(" [2J/src/"), testing::Not(HasSubstr("\033"))));
}

} // namespace
} // namespace thcm::test
