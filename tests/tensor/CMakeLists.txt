file(GLOB sources CONFIGURE_DEPENDS *.cpp)
thcm_test(tensor_tests SOURCES ${sources})
