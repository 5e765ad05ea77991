file(GLOB sources CONFIGURE_DEPENDS *.cpp)
thcm_test(rules_tests SOURCES ${sources})
