find_package(GTest REQUIRED)
include(GoogleTest)

function(tensoriter_test target prefix)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE tensoriter GTest::gmock GTest::gtest_main)
  tensoriter_warnings(${target})
  # The tests' own host code gains less from optimisation than it costs to compile.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-O0;-UNDEBUG>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-O0;-UNDEBUG>")
  gtest_discover_tests(${target} TEST_PREFIX "runtime.${prefix}." DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60)
endfunction()

set(on_both apply_test.cu gpu_kernel_test.cu thc_ops_test.cu tiles_test.cu)

add_subdirectory(host)

tensoriter_test(tensoriter_argument_tests arguments arguments_test.cpp)

# These report as skipped where there is no GPU.
tensoriter_test(tensoriter_gpu_tests gpu ${on_both}
  copy_test.cpp graph_test.cu ops_test.cpp regressions_test.cpp rows_test.cpp)

if(TENSORITER_WITH_TORCH)
  tensoriter_test(tensoriter_torch_tests torch torch/aten_test.cu torch/differential_test.cpp)
  target_link_libraries(tensoriter_torch_tests PRIVATE tensoriter_torch)
  # PyTorch's headers are C++20. CMake before 3.25.2, as in Debian 12, does not know nvcc's flag.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set_target_properties(tensoriter_torch_tests PROPERTIES
    CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON CUDA_EXTENSIONS OFF)
endif()

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/installed")
add_test(NAME runtime.package.Installs COMMAND "${CMAKE_COMMAND}"
  --install "${tensoriter_BINARY_DIR}" --component tensoriter --prefix "${prefix}")
add_test(NAME runtime.package.IsFoundAndLinks COMMAND "${CMAKE_CTEST_COMMAND}"
  --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/package" "${CMAKE_CURRENT_BINARY_DIR}/package"
  --build-generator "${CMAKE_GENERATOR}"
  --build-options "-DCMAKE_PREFIX_PATH=${prefix}"
                  "-DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/.."
  --test-command consumer)
set_tests_properties(runtime.package.Installs PROPERTIES FIXTURES_SETUP tensoriter_installed)
set_tests_properties(runtime.package.IsFoundAndLinks PROPERTIES
  FIXTURES_REQUIRED tensoriter_installed)
