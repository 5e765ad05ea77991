thcm_test(check_tests SOURCES Check.cpp Verdict.cpp)
