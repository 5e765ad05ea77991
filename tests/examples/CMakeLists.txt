add_test(NAME Explain.EveryExampleIsTrue COMMAND python -B "${CMAKE_CURRENT_SOURCE_DIR}/examples.py")
set_tests_properties(Explain.EveryExampleIsTrue PROPERTIES
  ENVIRONMENT "THCM_PROGRAM=$<TARGET_FILE:thc-migrate>")
