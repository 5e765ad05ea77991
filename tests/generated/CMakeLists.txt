find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(python "${Python3_EXECUTABLE}" -B)
add_test(NAME Generated.CForms COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/c_forms_test.py")
# The first of them to run fills a cache that they share.
set_tests_properties(Generated.CForms PROPERTIES
                     RESOURCE_LOCK generated ENVIRONMENT "THCM_PROGRAM=$<TARGET_FILE:thc-migrate>")
