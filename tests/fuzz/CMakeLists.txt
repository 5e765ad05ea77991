# libFuzzer targets, which `make fuzz` builds and runs. Each compiles the sources that it is about
# again, with sanitizers and assertions, and takes the rest from the ordinary libraries.
function(thcm_fuzzer name main)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE sources)
  add_executable(${name} EXCLUDE_FROM_ALL ${main} Sanitizers.cpp ${sources})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(${name} PRIVATE ${sanitizers} -O1 -g1 -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  target_link_options(${name} PRIVATE ${sanitizers})
  target_link_libraries(${name} PRIVATE thcm_tool)
endfunction()

thcm_fuzzer(fuzz_cwrap Cwrap.cpp
            matchers/cwrap/Declarations.cpp matchers/core/Dtypes.cpp matchers/cwrap/Nn.cpp
            matchers/core/Yaml.cpp)
thcm_fuzzer(fuzz_census Census.cpp
            matchers/core/Legacy.cpp matchers/core/Source.cpp matchers/core/Syntax.cpp
            matchers/core/Tree.cpp tool/census/Census.cpp tool/discover/Read.cpp
            tool/plan/Suppressions.cpp)
