# Finds Clang 22 and defines thcm_library(), which every host library is declared with.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_library(THCM_CLANG_LIBRARY clang-cpp REQUIRED HINTS "${LLVM_LIBRARY_DIR}" NO_DEFAULT_PATH)

add_library(thcm_clang INTERFACE)
target_include_directories(thcm_clang SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(thcm_clang INTERFACE "${PROJECT_SOURCE_DIR}")
target_link_libraries(thcm_clang INTERFACE "${THCM_CLANG_LIBRARY}" LLVM)
# Rules and findings are aggregates that name only the fields they need.
target_compile_options(thcm_clang INTERFACE -Wall -Wextra -Wno-missing-field-initializers)
# AST_MATCHER declares parameters that few matchers use; clang-tidy checks our own.
target_compile_options(thcm_clang INTERFACE -Wno-unused-parameter)

function(thcm_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LINK")
  add_library(${name} STATIC ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC thcm_clang ${ARG_LINK})
endfunction()
