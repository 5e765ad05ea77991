// What must stop a port, or change it. Each case varies the fixture framework in one place.
#include "tests/cwrap/Framework.h"

namespace thcm::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string Math = "src/THC/generic/THCTensorMath.cu", Functors = "src/THC/THCTensorMath.cu",
                  Callers = "src/ATen/native/cuda/Unary.cpp",
                  NewWrap = "src/ATen/native/cuda/WrapOp.cu";

/// Most cases do not depend on the parse of the new sources, which takes seconds.
Ported quickPort(const Files &files) {
  Ported ported = portOf(files, {"cwrap"}, {.quick = true});
  ported.port.plan = planFor(ported.port.tree, ported.port.findings);
  return ported;
}

Ported varied(const std::string &path, const std::string &from, const std::string &to) {
  return quickPort(edited(framework(), path, from, to));
}

Ported withFunctor(const std::string &body) {
  return portOf(edited(framework(), Functors, "*out = leftOver(*in, period);", body), {"cwrap"});
}

struct Obstacle {
  std::string name, path, from, to, reason;
};

class Obstacles : public testing::TestWithParam<Obstacle> {};

TEST_P(Obstacles, LeaveTheWholeOperatorAndNoOther) {
  const Obstacle &obstacle = GetParam();
  Ported ported = varied(obstacle.path, obstacle.from, obstacle.to);
  EXPECT_THAT(ported.findings(), AllOf(HasSubstr("manual cwrap/operator: wrap is not ported"),
                                       HasSubstr(obstacle.reason), HasSubstr("neg is now native")));
  EXPECT_FALSE(ported.port.plan.contains(NewWrap));
  EXPECT_THAT(ported.text(Math), HasSubstr("void THCTensor_(wrapValue)"));
  EXPECT_THAT(ported.text(Functors), HasSubstr("struct WrapValueOp"));
  EXPECT_THAT(ported.text("src/ATen/native/native_functions.yaml"), Not(HasSubstr("cuda_wrap")));
}

INSTANTIATE_TEST_SUITE_P(
    Cwrap, Obstacles,
    testing::Values(
        Obstacle{"OwnKernel", Math, "if (out != in)", "fill<<<1, 1>>>(); if (out != in)",
                 "a kernel of its own"},
        Obstacle{"OtherThcCall", Math, "if (out != in)", "THCudaMemGetInfo(0); if (out != in)",
                 "uses THCudaMemGetInfo"},
        Obstacle{"NullTest", Math, "if (out != in)", "if (period)", "uses period as a pointer"},
        Obstacle{"Format", Math, "\"the period must exceed 1\"", "\"%d\", 1", "passes a format"},
        Obstacle{"ThreadIndex", Functors, "*out -= *period", "*out -= threadIdx.x",
                 "laid out threads"},
        Obstacle{"MissingDtype", Math, "#if !defined(THC_REAL_IS_DOUBLE)",
                 "#if !defined(THC_REAL_IS_INT)", "no definition for Int"},
        Obstacle{"BuildOption", Math, "#if !defined(THC_REAL_IS_DOUBLE)", "#ifdef WITH_WRAP",
                 "only in some builds"},
        Obstacle{"UnknownKey", Cwrap, "scalar_check: false", "aten_custom_call: x()",
                 "'aten_custom_call'"},
        Obstacle{"WrongArguments", Cwrap, "        - real period\n", "", "do not fit"},
        Obstacle{"CallerForBothBackends", Callers, "}}", "auto f = at::_th_iwrap_;\n}}",
                 "Unary.cpp:19 calls _th_iwrap_"},
        Obstacle{"NameIsTaken", Callers, "}}", "int cuda_wrap;\n}}", "cuda_wrap is taken"},
        Obstacle{"PastedInAFunction", Callers, "}}", "void f() { IN_PLACE(wrap) }\n}}",
                 "a macro builds its wrapper's name"},
        Obstacle{"MalformedSibling", Cwrap, "[[\n  name: _th_total",
                 "[[\n  name: _th_wrap\n]]\n[[\n  name: _th_total", "the malformed text at"}),
    [](const auto &info) { return info.param.name; });

TEST(Declarations, AMalformedBlockGetsItsLineAndCauseAndTheOthersAreRead) {
  Ported ported = varied(Cwrap, "  backends: [CUDA]\n", "  backends: \"CUDA\" ]\n");
  EXPECT_THAT(ported.findings(),
              AllOf(HasSubstr("Declarations.cwrap:28: manual cwrap/operator: this declaration is "
                              "malformed: it is not YAML ("),
                    HasSubstr("wrap is now native"), Not(HasSubstr("cube is now native"))));
  // The block may still need its function, though gate has gone.
  EXPECT_THAT(ported.text(Math), HasSubstr("UNARY(cube"));
}

TEST(Declarations, OtherFaultsAreNamed) {
  EXPECT_THAT(
      varied(Cwrap, "]]\n", "").findings(),
      HasSubstr("cwrap:2: manual cwrap/operator: this declaration is malformed: no ]] closes it"));
  EXPECT_THAT(varied(Cwrap, "  name: _th_total\n", "").findings(), HasSubstr("it has no name"));
  EXPECT_THAT(varied("src/ATen/nn.yaml", "  cname: Gate\n", "").findings(),
              AllOf(HasSubstr("nn.yaml:8: manual"), HasSubstr("ramp is now native")));
  EXPECT_THAT(varied(Cwrap, "[[\n", "[[\n[[\n").findings(), Not(HasSubstr("malformed")));
}

TEST(Declarations, AnOptionForCudaAloneGoesAndTheBlockStays) {
  Ported ported =
      varied(Cwrap, "    - cname: wrapValue\n", "    - cname: wrapValue\n      backends: [CUDA]\n");
  EXPECT_THAT(ported.text(Cwrap), HasSubstr("  options:\n    - cname: wrap\n"));
}

TEST(Declarations, ABlockThatIsItselfTheInterfaceIsOnlyListed) {
  EXPECT_THAT(varied(Cwrap, "name: _th_equal", "name: equal").findings(),
              HasSubstr("equal is not ported: its block is itself ATen's interface"));
}

TEST(Retiring, ACallerUnderAnyNameKeepsTheFunctionAndItsFunctor) {
  for (const char *caller :
       {"auto f = THCudaIntTensor_wrapValue;",
        "#define CALL(f) THCTensor_(f)(0, 0, 0, 0)\nvoid g() { CALL(wrapValue); }"}) {
    Ported ported = varied(Functors, "// Nothing used", caller + std::string("\n// Nothing used"));
    EXPECT_THAT(ported.text(Math), AllOf(HasSubstr("(wrapValue)("), Not(HasSubstr("(wrap)("))));
    EXPECT_THAT(ported.text(Functors),
                AllOf(HasSubstr("WrapValueOp"), HasSubstr("T leftOver"), Not(HasSubstr("WrapOp"))));
  }
}

TEST(Retiring, ABuildInsideTheTreeIsNoCaller) {
  Files files = framework();
  files["build/ATen/LegacyTHFunctionsCUDA.cpp"] =
      "// @generated\nbool _th_equal() { return THCudaTensor_equal(0, 0, 0); }\n";
  files["torch/include/THC/generic/THCTensorMath.cu"] = files.at(Math);
  EXPECT_EQ(quickPort(files).text(Math), quickPort(framework()).text(Math));
}

TEST(Building, AnOldStandardIsRaisedOrElseNamed) {
  const std::string modern = "set(CMAKE_CUDA_STANDARD 17)";
  Ported pinned = portOf(
      edited(framework(), "CMakeLists.txt", modern, "list(APPEND CUDA_NVCC_FLAGS \"-std=c++11\")"),
      {"cwrap"});
  EXPECT_THAT(pinned.text("CMakeLists.txt"), HasSubstr("CUDA_NVCC_FLAGS \"-std=c++17\")"));
  EXPECT_EQ(pinned.port.count(Status::Exact), 0U);
  EXPECT_THAT(varied("CMakeLists.txt", modern, "").findings(),
              HasSubstr("does not set the standard"));
}

TEST(Building, AGlobNeedsNoEntry) {
  Ported ported = varied("CMakeLists.txt", "add_library",
                         "file(GLOB cu \"src/ATen/native/cuda/*.cu\")\nadd_library");
  EXPECT_FALSE(ported.port.plan.contains("CMakeLists.txt"));
}

TEST(Marks, FollowWhatTheFunctorDoes) {
  const std::pair<std::string, std::string> bodies[] = {
      {"*out = *in;", "apply(at::cuda::getCurrentCUDAStream(),\n        tensoriter::out<"},
      {"if (*in) return; *out = 1;", "tensoriter::maybe_out<scalar_t>(out)"},
      {"*out += *in;", "apply(at::cuda::getCurrentCUDAStream(),\n        tensoriter::inout<"},
      {"*out = in[1];", "apply_by_address("},
      {"*in = *out;", "apply_by_address("}};
  for (const auto &[body, expected] : bodies) {
    std::string text = withFunctor(body).text(NewWrap);
    size_t begin = text.find("void wrapValue_impl");
    EXPECT_THAT(text.substr(begin, text.find("WrapValueOp<", begin) - begin), HasSubstr(expected))
        << body;
  }
}

TEST(NewSource, ThatClangRejectsIsForReviewAndKeepsRealAddresses) {
  Ported ported = withFunctor("*out = missing(*in);");
  EXPECT_THAT(ported.findings(), AllOf(HasSubstr("review cwrap/operator: wrap is now native"),
                                       HasSubstr("use of undeclared identifier 'missing'"),
                                       HasSubstr("exact cwrap/operator: neg is now native")));
  EXPECT_THAT(ported.text(NewWrap), HasSubstr("apply_by_address("));
}

} // namespace
} // namespace thcm::test
