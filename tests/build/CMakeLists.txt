file(GLOB sources CONFIGURE_DEPENDS *.cpp)
thcm_test(build_tests SOURCES ${sources})
