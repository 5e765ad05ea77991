thcm_library(thcm_verify SOURCES Verify.cpp LINK thcm_tool)
