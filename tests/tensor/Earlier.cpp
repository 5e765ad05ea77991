// A tree that an earlier release ported has that release's copies of the bundled headers.
#include "tests/support/InMemory.h"
#include "tool/plan/Released.h"
#include "tool/support/Files.h"
#include "tool/support/Resources.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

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
  EXPECT_TRUE(ported.port.plan.contains("aten_compat/storage.h"));
  EXPECT_EQ(ported.port.count(Status::Manual), 0) << ported.findings();
}

TEST(CopiedHeader, IsKnownAsUneditedToLaterReleases) {
  for (const char *folder : {"runtime/include", "tool/bundled"}) {
    const auto headers = resourcesUnder(folder);
    EXPECT_FALSE(headers.empty()) << folder;
    for (const Resource &header : headers)
      EXPECT_TRUE(isReleasedHeader(header.text))
          << "add " << header.path.str() << " to tool/plan/Released.cpp";
  }
}

TEST(CopiedHeader, HasOnlyWhatIsUsedAndGainsWhatALaterPortUses) {
  const std::string top = "#include <TH/TH.h>\n";
  const Scratch tree(Files{
      {"a.cpp", top + "static int f(THFloatTensor *t) { return THFloatTensor_nDimension(t); }\n"}});
  ASSERT_EQ(runTool({"apply", "."}, tree.path()).status, 0);
  EXPECT_THAT(tree.read().at(Header), AllOf(HasSubstr("int dims("), Not(HasSubstr("void eye("))));

  tree.write({{"a.cpp", top + tree.read().at("a.cpp") +
                            "static void g(THFloatTensor *t) { THFloatTensor_eye(t, 2, 2); }\n"}});
  ASSERT_EQ(runTool({"apply", "."}, tree.path()).status, 0);
  EXPECT_THAT(tree.read().at(Header),
              AllOf(HasSubstr("int dims("), HasSubstr("void eye("), Not(HasSubstr(" cross("))));
}

} // namespace
} // namespace thcm::test
