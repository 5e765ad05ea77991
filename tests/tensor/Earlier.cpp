// A tree that an earlier release ported has that release's copies of the bundled headers.
#include "tests/support/InMemory.h"
#include "tool/support/Files.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::HasSubstr;

constexpr const char *Header = "aten_compat/tensor.h";

Ported portBeside(const std::string &addition) {
  const std::string copy =
      llvm::cantFail(readFile(THCM_SOURCE_DIR "/fixtures/earlier/aten_compat/tensor.h"));
  return portOf({{Header, copy + addition},
                 {"a.cpp", "#include <TH/TH.h>\n"
                           "static void f(THFloatTensor *t) {\n"
                           "  THFloatTensor_setStorage(t, NULL, 0, NULL, NULL);\n}\n"}});
}

TEST(EarlierHeader, IsRenewedWhateverItsWhiteSpace) {
  EXPECT_THAT(portBeside("\n\n").text(Header), HasSubstr("#include \"strided.h\""));
}

TEST(EarlierHeader, ThatWasEditedStaysAndGetsWhatItLacksBesideIt) {
  Ported ported = portBeside("inline void mine() {}\n");
  EXPECT_FALSE(ported.port.plan.contains(Header));
  EXPECT_TRUE(ported.port.plan.contains("aten_compat/strided.h"));
  EXPECT_EQ(ported.port.count(Status::Manual), 0) << ported.findings();
}

} // namespace
} // namespace thcm::test
