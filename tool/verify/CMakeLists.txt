# A harness must build on a host that has no GoogleTest, so the program carries its sources.
find_path(THCM_GOOGLETEST_DIR src/gtest-all.cc HINTS /usr/src/googletest/googletest REQUIRED)
file(GLOB_RECURSE googletest RELATIVE "${THCM_GOOGLETEST_DIR}"
     "${THCM_GOOGLETEST_DIR}/src/*" "${THCM_GOOGLETEST_DIR}/include/*")
list(JOIN googletest "\n" googletest_lines)
file(CONFIGURE OUTPUT googletest.txt CONTENT "${googletest_lines}\n")
add_custom_command(
  OUTPUT GoogleTest.inc
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${THCM_GOOGLETEST_DIR}" -DLIST=googletest.txt
          -DOUTPUT=GoogleTest.inc -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/googletest.txt"
  COMMENT "Embedding GoogleTest's sources"
  VERBATIM)
add_custom_target(thcm_googletest DEPENDS GoogleTest.inc)
add_dependencies(thcm_resources thcm_googletest)

file(GLOB sources CONFIGURE_DEPENDS *.cpp extension/*.cpp operators/*.cpp)
thcm_library(thcm_verify SOURCES ${sources} LINK thcm_tool)
target_include_directories(thcm_verify PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
