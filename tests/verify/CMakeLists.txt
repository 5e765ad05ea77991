file(GLOB sources CONFIGURE_DEPENDS *.cpp)
thcm_test(verify_tests SOURCES ${sources} LINK thcm_verify)
