thcm_library(thcm_test_support SOURCES support/Build.cpp support/Cli.cpp support/InMemory.cpp support/Saved.cpp
             support/Scratch.cpp
             LINK thcm_tool GTest::gmock GTest::gtest_main)
target_compile_definitions(thcm_test_support PUBLIC
  "THCM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"" "THCM_PROGRAM=\"$<TARGET_FILE:thc-migrate>\"")

function(thcm_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LINK")
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE thcm_test_support ${ARG_LINK})
  add_dependencies(${name} thc-migrate)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

# One test for each method of a file's class. They run on the Python that has PyTorch.
function(thcm_unittest suite file)
  set(cases "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${cases}")
  file(STRINGS "${cases}" methods REGEX "^    def test_")
  list(TRANSFORM methods REPLACE "^    def test_([a-z0-9_]+).*" "\\1")
  foreach(name IN LISTS methods)
    add_test(NAME ${suite}.${name} COMMAND python -B "${cases}" ${suite}.test_${name})
    set_tests_properties(${suite}.${name} PROPERTIES
      ENVIRONMENT "THCM_PROGRAM=$<TARGET_FILE:thc-migrate>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/meaning"
      SKIP_REGULAR_EXPRESSION "OK \\(skipped")
  endforeach()
endfunction()

# The runtime's tests are added by the runtime, so that they build with no Clang.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX "/runtime/CMakeLists.txt$")
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
