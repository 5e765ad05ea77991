file(GLOB sources CONFIGURE_DEPENDS *.cpp)
thcm_test(extension_tests SOURCES ${sources} LINK thcm_verify)
