# One test for each method of cases.py. They run on the Python that has PyTorch.
set(cases "${CMAKE_CURRENT_SOURCE_DIR}/cases.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${cases}")
file(STRINGS "${cases}" methods REGEX "^    def test_")
list(TRANSFORM methods REPLACE "^    def test_([a-z0-9_]+).*" "\\1")
foreach(name IN LISTS methods)
  add_test(NAME Meaning.${name} COMMAND python -B "${cases}" Meaning.test_${name})
  set_tests_properties(Meaning.${name} PROPERTIES
    ENVIRONMENT "THCM_PROGRAM=$<TARGET_FILE:thc-migrate>" SKIP_REGULAR_EXPRESSION "OK \\(skipped")
endforeach()
