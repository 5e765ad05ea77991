thcm_library(thcm_row_programs SOURCES Programs.cpp LINK thcm_tool)
target_compile_definitions(thcm_row_programs PRIVATE "THCM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")

set(programs "${CMAKE_CURRENT_BINARY_DIR}/programs")
add_executable(rows_writer Write.cpp)
target_link_libraries(rows_writer PRIVATE thcm_row_programs)
add_custom_target(row_programs ALL COMMAND rows_writer "${programs}" VERBATIM)

thcm_test(table_tests SOURCES Tables.cpp LINK thcm_row_programs)

# The runs of one suite share its objects, so they take turns.
add_executable(rows_tests Runs.cpp)
target_compile_definitions(rows_tests PRIVATE "THCM_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
  "THCM_PROGRAM=\"$<TARGET_FILE:thc-migrate>\"" "THCM_ROWS=\"${programs}\"")
target_link_libraries(rows_tests PRIVATE GTest::gtest_main)
add_dependencies(rows_tests thc-migrate row_programs)
gtest_discover_tests(rows_tests TEST_PREFIX rows. DISCOVERY_MODE PRE_TEST PROPERTIES RESOURCE_LOCK rows)
