file(GLOB sources CONFIGURE_DEPENDS *.cpp)
thcm_test(hazard_tests SOURCES ${sources})
