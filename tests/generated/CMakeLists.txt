find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(python "${Python3_EXECUTABLE}" -B)
add_test(NAME Generated.Programs
         COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/main.py" --tool $<TARGET_FILE:thc-migrate>
                 --seeds 1-250 --jobs 1 --shrink 1 --out "${PROJECT_BINARY_DIR}/generated")
add_test(NAME Generated.CForms COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/c_forms_test.py")
# The first of them to run fills a cache that they share.
set_tests_properties(Generated.Programs Generated.CForms PROPERTIES
                     RESOURCE_LOCK generated ENVIRONMENT "THCM_PROGRAM=$<TARGET_FILE:thc-migrate>")
