add_executable(apply_sample sample/Main.cpp)
target_link_libraries(apply_sample PRIVATE thcm_tool)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
thcm_test(safety_tests SOURCES ${sources})
target_compile_definitions(safety_tests PRIVATE "THCM_APPLY_SAMPLE=\"$<TARGET_FILE:apply_sample>\"")
add_dependencies(safety_tests apply_sample)
