// What --min-torch changes in a build, and what a tree that builds today is spared.
#include "tests/support/InMemory.h"

#include <gmock/gmock.h>

namespace thcm::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Files extension(const std::string &flags, const std::string &code) {
  return {{"setup.py", "from torch.utils.cpp_extension import CUDAExtension\n"
                       "CUDAExtension('m', ['m.cpp'], extra_compile_args={'nvcc': [" +
                           flags + "]})\n"},
          {"m.cpp", "#include <ATen/core/Tensor.h>\n" + code}};
}

TEST(MinTorch, KeepsTheArchitecturesThatTheInstalledCudaTakes) {
  const Scratch tree(extension(
      "'-gencode=arch=compute_35,code=sm_35', '-gencode=arch=compute_61,code=sm_61'", ""));
  auto scriptFor = [&](unsigned cuda) {
    PortOptions options{.rules = llvm::cantFail(selectRules())};
    options.rules.baseline = {.torch = 113, .cuda = cuda};
    const Port port = llvm::cantFail(portTree(tree.path(), options));
    return port.plan.empty() ? "unchanged" : port.plan.at("setup.py").after;
  };
  EXPECT_EQ(scriptFor(1107), "unchanged");
  EXPECT_THAT(scriptFor(1204),
              AllOf(Not(HasSubstr("sm_35")), HasSubstr("sm_61"), HasSubstr("sm_90")));
  EXPECT_THAT(scriptFor(1300), Not(HasSubstr("sm_61")));
}

TEST(MinTorch, TakesOnlyAVersionThatItServes) {
  const Scratch tree;
  for (const char *version : {"1.12", "two"})
    EXPECT_THAT(runTool({"scan", ".", "--min-torch", version}, tree.path()).err,
                HasSubstr("from 1.13 on"));
}

TEST(CurrentTree, KeepsItsArchitecturesAndTheScriptsOfItsCi) {
  Files files = extension("'-gencode=arch=compute_89,code=sm_89'", "");
  files[".github/cu101.sh"] = "export TORCH_CUDA_ARCH_LIST=\"3.5;6.0\"\n";
  const Ported ported = portOf(files);
  EXPECT_TRUE(ported.port.plan.empty());
  EXPECT_THAT(ported.findings(), HasSubstr("hazard build/gpu-architectures"));
}

TEST(CurrentTree, ThatNeedsAPortGetsHopper) {
  const Ported ported =
      portOf(extension("'-gencode=arch=compute_89,code=sm_89'", "#include <TH/TH.h>\n"));
  EXPECT_THAT(ported.text("setup.py"), HasSubstr("sm_90"));
}

TEST(CurrentTree, KeepsTheWayThatItsScriptHasForTheOldPyTorch) {
  const Ported ported =
      portOf({{"setup.py", "import torch\nif torch.__version__ < '1':\n"
                           "    from torch.utils.ffi import create_extension\n"
                           "    create_extension('m', ['m.h'], ['m.c']).build()\n"
                           "else:\n    from torch.utils.cpp_extension import CppExtension\n"
                           "    CppExtension('m', ['m.cpp'])\n"},
              {"m.cpp", "int f();\n"}});
  EXPECT_EQ(ported.port.count(Status::Manual), 0) << ported.findings();
}

TEST(CurrentTree, ThatNamesAMissingSourceIsNotSaidToBuild) {
  Files files = extension("", "");
  files["setup.py"] += "CUDAExtension('n', ['gone.cpp'])\n";
  EXPECT_THAT(portOf(files).findings(), HasSubstr("manual parse/error: this build names gone.cpp"));
}

} // namespace
} // namespace thcm::test
