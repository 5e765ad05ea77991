// A port whose tensors are at::Tensor is called through a bridge, and compared as any other.
#include "tests/verify/Report.h"

namespace thcm::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

TEST_P(OnDevice, APortOnAtenIsBuiltWholeAndCompared) {
  // One unit, as each costs a compile of PyTorch's headers.
  Files files = readTree(fixture("demo"));
  std::erase_if(files, [](const auto &file) {
    return file.first.find("Swish") == std::string::npos && !file.first.ends_with("tinynn.h");
  });
  const Scratch legacy(files), ported(files);
  ASSERT_EQ(runTool({"apply", ported.path()}).status, 0);
  files = ported.read();
  replaceOnce(files, "generic/Swish.cu", "op(beta)", "op(-beta)");
  ported.write(files);

  const Outcome outcome =
      runTool({"verify", legacy.path(), ported.path(), "--format", "json", "--device", GetParam()},
              ".", {"TMPDIR=" + temporary.path()});
  const Report report(outcome.out, outcome.status);
  EXPECT_EQ(report.status, 1);
  EXPECT_THAT(report.sites(),
              ElementsAre(StartsWith("verified: bit-identical in half, float, double"),
                          StartsWith("different")));
}

} // namespace
} // namespace thcm::test
