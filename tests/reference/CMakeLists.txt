# The reference THC, built for the host as `verify --device cpu` builds it.
find_package(CUDAToolkit REQUIRED)
set(reference "${PROJECT_SOURCE_DIR}/tool/verify/reference")
file(GLOB bodies CONFIGURE_DEPENDS "${reference}/torch7/src/*.c*")
set_source_files_properties(${bodies} PROPERTIES LANGUAGE CXX)

add_library(thc_reference STATIC ${bodies} "${PROJECT_SOURCE_DIR}/tool/verify/harness/host/Runtime.cpp")
foreach(flavour torch7 common)
  set(include "${reference}/${flavour}/include")
  target_include_directories(thc_reference PUBLIC "${include}" "${include}/TH" "${include}/THC")
endforeach()
target_include_directories(thc_reference PUBLIC "${reference}/torch7/src")
target_include_directories(thc_reference SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(thc_reference PUBLIC
  THC_REFERENCE_ON_HOST TH_INDEX_BASE=0 __CUDA_NO_HALF_OPERATORS__)
target_compile_options(thc_reference PUBLIC -O0 -Wall -Wextra)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(reference_tests ${sources})
target_link_libraries(reference_tests PRIVATE thc_reference GTest::gmock GTest::gtest_main)
gtest_discover_tests(reference_tests DISCOVERY_MODE PRE_TEST)

# A legacy program, which must print what it printed on Torch7's own TH.
set(program "${PROJECT_SOURCE_DIR}/fixtures/tensor")
add_executable(reference_operations "${program}/operations.c")
target_link_libraries(reference_operations PRIVATE thc_reference)
target_compile_options(reference_operations PRIVATE -w)
add_test(NAME Reference.PrintsWhatTorch7sThPrinted
  COMMAND sh -c "\"$0\" | diff - \"$1\"" $<TARGET_FILE:reference_operations> "${program}/expected.txt")
