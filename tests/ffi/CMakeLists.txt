file(GLOB sources CONFIGURE_DEPENDS *.cpp)
thcm_test(ffi_tests SOURCES ${sources})
