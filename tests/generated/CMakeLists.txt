find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(python "${Python3_EXECUTABLE}" -B)
add_test(NAME Generated.Programs
         COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/main.py" --tool $<TARGET_FILE:thc-migrate>
                 --seeds 1-250 --jobs 1 --shrink 1 --out "${PROJECT_BINARY_DIR}/generated")
# Rare forms: a macro that names THCRoundUp for floats, a global that is given a
# view of itself, and a field that is overwritten while a pointer into it lives.
foreach(seeds 102203-102203 104946-104946 203679-203679)
  add_test(NAME Generated.Seeds${seeds}
           COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/main.py" --tool $<TARGET_FILE:thc-migrate>
                   --seeds ${seeds} --jobs 1 --shrink 0 --out "${PROJECT_BINARY_DIR}/generated")
  set_tests_properties(Generated.Seeds${seeds} PROPERTIES RESOURCE_LOCK generated)
endforeach()
add_test(NAME Generated.CForms COMMAND ${python} "${CMAKE_CURRENT_SOURCE_DIR}/c_forms_test.py")
# The first of them to run fills a cache that they share.
set_tests_properties(Generated.Programs Generated.CForms PROPERTIES
                     RESOURCE_LOCK generated ENVIRONMENT "THCM_PROGRAM=$<TARGET_FILE:thc-migrate>")
