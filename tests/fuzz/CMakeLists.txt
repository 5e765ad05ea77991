# libFuzzer targets, which `make fuzz` builds and runs. The rules, the census and the plan are
# compiled again, with sanitizers and assertions, and the rest comes from the ordinary libraries.
get_target_property(rules thcm_matchers SOURCES)
file(GLOB stages "${PROJECT_SOURCE_DIR}/tool/census/*.cpp" "${PROJECT_SOURCE_DIR}/tool/plan/*.cpp")
add_library(thcm_sanitized OBJECT EXCLUDE_FROM_ALL
            ${rules} ${stages} "${PROJECT_SOURCE_DIR}/tool/discover/Read.cpp")
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(thcm_sanitized PUBLIC ${sanitizers} -O1 -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
target_link_options(thcm_sanitized PUBLIC ${sanitizers})
# By its file, since its target would bring every rule a second time.
target_link_libraries(thcm_sanitized PUBLIC "$<TARGET_FILE:thcm_tool>" thcm_clang)
add_dependencies(thcm_sanitized thcm_tool)
target_include_directories(thcm_sanitized PRIVATE "${PROJECT_BINARY_DIR}/matchers")
# clang-tidy would read each file twice.
set_target_properties(thcm_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

function(thcm_fuzzer name main)
  add_executable(${name} EXCLUDE_FROM_ALL ${main} Sanitizers.cpp)
  target_link_libraries(${name} PRIVATE thcm_sanitized)
endfunction()

thcm_fuzzer(fuzz_cwrap Cwrap.cpp)
thcm_fuzzer(fuzz_census Census.cpp)
