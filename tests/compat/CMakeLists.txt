# The headers that a port copies into a tree, run on PyTorch's libraries.
if(TARGET tensoriter_torch)
  find_package(CUDAToolkit REQUIRED)
  add_executable(compat_tests Blas.cpp Kernels.cpp)
  target_include_directories(compat_tests PRIVATE "${PROJECT_SOURCE_DIR}/tool/bundled")
  target_compile_options(compat_tests PRIVATE -O0 -Wall -Wextra)
  target_link_libraries(compat_tests PRIVATE
    tensoriter_torch CUDA::cublas CUDA::cudart GTest::gtest_main)
  gtest_discover_tests(compat_tests TEST_PREFIX compat. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endif()
