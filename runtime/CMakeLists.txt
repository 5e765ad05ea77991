cmake_minimum_required(VERSION 3.25)
project(tensoriter VERSION 0.1.0 LANGUAGES CXX)

option(TENSORITER_BUILD_TESTS "Build the runtime's tests, which need GoogleTest and DLPack" ON)
option(TENSORITER_WITH_TORCH "Build the benchmark and the tests that compare with PyTorch" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # "native" is an error on a machine with no GPU.
  execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE no_gpu OUTPUT_QUIET ERROR_QUIET)
  if(no_gpu)
    set(CMAKE_CUDA_ARCHITECTURES 90-real)
  else()
    set(CMAKE_CUDA_ARCHITECTURES native)
  endif()
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
include(GNUInstallDirs)

# The headers are C++17, as ported trees may be. Building the library so keeps them that way.
set(CMAKE_CUDA_STANDARD 17)

function(tensoriter_warnings target)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ON)
endfunction()

# THC's face needs only this.
add_library(tensoriter_headers INTERFACE)
add_library(tensoriter::headers ALIAS tensoriter_headers)
set_target_properties(tensoriter_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(tensoriter_headers INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_features(tensoriter_headers INTERFACE cxx_std_17 cuda_std_17)
target_compile_options(tensoriter_headers INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>")
target_link_libraries(tensoriter_headers INTERFACE CUDA::cudart)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)

add_library(tensoriter STATIC
  src/check.cpp
  src/copy.cpp
  src/dtype.cpp
  src/ops.cpp
  src/row_ops.cpp
  src/tensor_iterator.cpp
  src/view.cpp
  src/kernels/add.cu
  src/kernels/compare.cu
  src/kernels/copy.cu
  src/kernels/equal.cu
  src/kernels/floating.cu
  src/kernels/mul.cu
  src/kernels/neg.cu
  src/kernels/row_order.cu
  src/kernels/row_update.cu)
add_library(tensoriter::tensoriter ALIAS tensoriter)
set_target_properties(tensoriter PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(tensoriter PUBLIC tensoriter_headers)
tensoriter_warnings(tensoriter)

include(cmake/Install.cmake)

if(TENSORITER_WITH_TORCH)
  include(cmake/Torch.cmake)
  add_subdirectory(bench)
endif()

if(TENSORITER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(../tests/runtime tests)
endif()
