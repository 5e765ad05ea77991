file(GLOB sources CONFIGURE_DEPENDS *.cpp)
thcm_test(cwrap_tests SOURCES ${sources} LINK thcm_verify)
