// Right ports pass, wrong ones fail, and what cannot be compared says why.
#include "tests/verify/Report.h"

#include "llvm/Support/FileSystem.h"

namespace thcm::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;
using testing::SizeIs;
using testing::StartsWith;

TEST_P(OnDevice, TheDemoIsEquivalent) {
  const Report report = verify({fixture("demo")});
  EXPECT_EQ(report.status, 0);
  EXPECT_EQ(report.text("verdict"), "equivalent");
  EXPECT_EQ(report.text("device"), GetParam());
  EXPECT_THAT(report.sites(),
              AllOf(SizeIs(6), Each(StartsWith("verified: bit-identical in half, float, double"))));
  EXPECT_THAT(temporary.read(), testing::IsEmpty());
}

TEST_P(OnDevice, SitesAreAttributedWhereverTheyStand) {
  const std::string legacy = fixture("verify/forms");
  const Report report = verify({legacy});
  EXPECT_EQ(report.status, 0);
  EXPECT_THAT(report.sites(), AllOf(SizeIs(7), Each(StartsWith("verified"))));
  EXPECT_THAT(report.siteAfter(legacy, "forms.cu", "#define UNARY"), HasSubstr("in float over"));
  EXPECT_THAT(report.siteAfter(legacy, "forms.cu", "static bool increment"),
              HasSubstr("in int, double over"));
  EXPECT_THAT(report.siteAfter(legacy, "generic/forms.cu", "(same)"),
              HasSubstr("in byte, char, short, int, long, half, float, double over"));
}

Files faultyPort(const std::string &legacy) {
  Files port = portedFiles(legacy);
  const auto plant = [&](const std::string &from, const std::string &to) {
    replaceOnce(port, "faults.cu", from, to);
  };
  plant("tensoriter::in(left), tensoriter::in(right)",
        "tensoriter::in(right), tensoriter::in(left)");
  plant("THCudaTensor *paired) {", R"(THCudaTensor *paired) {
    if (THCudaTensor_nElement(state, a) == THCudaTensor_nElement(state, paired) &&
        a->nDimension == 2 && paired->nDimension == 2 && a->size[0] == 1 && paired->size[1] == 1) {
      THLongStorage *both = THLongStorage_newWithSize2(paired->size[0], a->size[1]);
      a = THCudaTensor_newExpand(state, a, both);
      paired = THCudaTensor_newExpand(state, paired, both);
      THCudaTensor_resize(state, out, both, NULL);
    })");
  plant("tensoriter::maybe_out(partly)", "tensoriter::out(partly)");
  plant("THCState_getCurrentStream(streamState)", "cudaStream_t()");
  plant("*y = *y < 0 ? 0 : *y;", "*y = *y >= 0 ? *y : 0;");
  plant("THArgCheck(done, 2, \"sizes do not match\");", "");
  plant("// after the copy", "if (out->storage) cudaMemsetAsync(out->storage->data + "
                             "out->storage->size, 0, 1, state->currentStream);");
  plant("// after the negation", "abort();");
  return port;
}

TEST_P(OnDevice, WrongPortsAreDifferent) {
  const std::string legacy = fixture("verify/faults");
  const Scratch port(faultyPort(legacy));
  const Report report = verify({legacy, port.path()});
  EXPECT_EQ(report.status, 1);
  EXPECT_EQ(report.text("verdict"), "different");
  const auto siteOf = [&](const std::string &function) {
    return report.siteAfter(legacy, "faults.cu", "void " + function + "(");
  };
  const auto differs = [](const std::string &how) {
    return AllOf(StartsWith("different"), HasSubstr(how));
  };

  EXPECT_THAT(siteOf("intact"), StartsWith("verified"));
  EXPECT_THAT(siteOf("swapped"), differs("swapped (float, contiguous): out[0, 0] is "));
  EXPECT_THAT(siteOf("broadcast"), differs("equal counts in different shapes"));
  EXPECT_THAT(siteOf("lostCondition"), differs("partly["));
  EXPECT_THAT(siteOf("wrongStream"), differs("off the current stream is 0 in the legacy code"));
  EXPECT_THAT(siteOf("otherNaN"), differs(" is nan "));
  EXPECT_THAT(siteOf("droppedError"), differs("but in the port a normal return"));
  EXPECT_THAT(siteOf("overrun"), differs("an access outside the tensors"));
  EXPECT_THAT(siteOf("crash"), differs("a crash (Aborted); see " + temporary.path()));

  const llvm::json::Object swapped = report.differenceIn("swapped");
  ASSERT_FALSE(swapped.empty());
  EXPECT_EQ(*swapped.getArray("index"), (llvm::json::Array{0, 0}));
  EXPECT_EQ(std::stod(swapped.getString("legacy")->str()),
            -std::stod(swapped.getString("ported")->str()));
}

TEST_P(OnDevice, EachSiteThatIsNotExercisedHasItsReason) {
  const std::string legacy = fixture("verify/obstacles");
  Files files = portedFiles(legacy);
  replaceOnce(files, "unbuildable.cu", "void negate", "no_such_type negate");
  const std::string head = "void partlyUnseen(THCState *state, THCudaTensor *x) {";
  replaceOnce(files, "obstacles.cu", head,
              head + " if (x->storageOffset) THCudaTensor_normal(state, x, 0, 1);");
  const Scratch port(files);
  // No share of the sites excuses those that could not be compared.
  const Report report = verify({legacy, port.path(), "--min-coverage=0"});
  EXPECT_EQ(report.status, 3);
  EXPECT_THAT(report.text("summary"), HasSubstr("sites could not be compared (obstacles.cu:"));
  const auto siteOf = [&](const std::string &function) {
    return report.siteAfter(legacy, "obstacles.cu", "void " + function + "(");
  };
  const auto because = [](const std::string &reason) {
    return AllOf(StartsWith("not exercised"), HasSubstr(reason));
  };

  EXPECT_THAT(siteOf("fine"), StartsWith("verified"));
  EXPECT_THAT(siteOf("noBody"), because("calls THCudaTensor_uniform, which has no body"));
  EXPECT_THAT(siteOf("noCaller"), because("noCaller is not exported"));
  EXPECT_THAT(siteOf("opaque"), because("takes a 'Settings *'"));
  EXPECT_THAT(siteOf("rareBranch"), because("no generated call reached it"));
  EXPECT_THAT(siteOf("alwaysEmpty"), because("elements to work on"));
  EXPECT_THAT(siteOf("legacyCrash"), because("the legacy code ends in a crash"));
  EXPECT_THAT(siteOf("partlyUnseen"),
              because("but in other calls: the port calls THCudaTensor_normal"));
  EXPECT_THAT(siteOf("inactive"), because("does not compile it"));
  if (GetParam() == std::string("cpu"))
    EXPECT_THAT(siteOf("ownKernel"), because("needs a GPU"));
  else
    EXPECT_THAT(siteOf("ownKernel"), StartsWith("verified"));

  const std::string unbuilt = report.siteAfter(legacy, "unbuildable.cu", "void negate");
  EXPECT_THAT(unbuilt, because("the port does not build"));
  EXPECT_TRUE(llvm::sys::fs::exists(llvm::StringRef(unbuilt).rsplit("; see ").second)) << unbuilt;
}

} // namespace
} // namespace thcm::test
