# A new rule's file is found by itself; Rules.cpp gives it its place in the order.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
thcm_library(thcm_matchers SOURCES ${sources})
