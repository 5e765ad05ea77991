# One test for each method of these files. They run on the Python that has PyTorch.
set(files cases.py native.py)
set(suites Meaning Native)
foreach(file suite IN ZIP_LISTS files suites)
  set(cases "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${cases}")
  file(STRINGS "${cases}" methods REGEX "^    def test_")
  list(TRANSFORM methods REPLACE "^    def test_([a-z0-9_]+).*" "\\1")
  foreach(name IN LISTS methods)
    add_test(NAME ${suite}.${name} COMMAND python -B "${cases}" ${suite}.test_${name})
    set_tests_properties(${suite}.${name} PROPERTIES
      ENVIRONMENT "THCM_PROGRAM=$<TARGET_FILE:thc-migrate>" SKIP_REGULAR_EXPRESSION "OK \\(skipped")
  endforeach()
endforeach()
