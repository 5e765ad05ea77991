file(GLOB sources CONFIGURE_DEPENDS *.cpp)
thcm_test(tool_tests SOURCES ${sources})
