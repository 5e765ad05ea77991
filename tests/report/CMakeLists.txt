thcm_test(report_tests SOURCES Explain.cpp RuleReference.cpp)
thcm_unittest(Walkthrough walkthrough.py)

# These run on Debian's Python, which has Debian's jsonschema and Selenium.
foreach(name page sarif)
  add_test(NAME Report.${name} COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(Report.${name} PROPERTIES ENVIRONMENT "THCM_PROGRAM=$<TARGET_FILE:thc-migrate>")
endforeach()
