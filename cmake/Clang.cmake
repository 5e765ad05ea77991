# Finds Clang 22 and defines thcm_library(), which every host library is declared with.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

# The archives are named by path, as Debian's CMake targets would bring in libLLVM.so and libz3.so.
set(clang_parts
    Index Format Tooling ToolingCore ToolingInclusions Frontend Driver Options Parse Serialization Sema APINotes Analysis
    AnalysisLifetimeSafety ASTMatchers AST Edit Rewrite Lex Basic Support)
list(TRANSFORM clang_parts REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")
execute_process(
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/llvm-config" --link-static --libfiles
          frontenddriver frontendhlsl frontendopenmp option plugins windowsdriver
  OUTPUT_VARIABLE llvm_parts COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_parts UNIX_COMMAND "${llvm_parts}")

add_library(thcm_clang INTERFACE)
target_include_directories(thcm_clang SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_include_directories(thcm_clang INTERFACE "${PROJECT_SOURCE_DIR}")
target_link_libraries(thcm_clang INTERFACE ${clang_parts} ${llvm_parts} z zstd)
# lld takes archives in any order, and links these several times as fast.
target_link_options(thcm_clang INTERFACE -fuse-ld=lld LINKER:--gc-sections)
# Rules and findings are aggregates that name only the fields they need.
target_compile_options(thcm_clang INTERFACE -Wall -Wextra -Wno-missing-field-initializers)
# AST_MATCHER declares parameters that few matchers use; clang-tidy checks our own.
target_compile_options(thcm_clang INTERFACE -Wno-unused-parameter)

function(thcm_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LINK")
  add_library(${name} STATIC ${ARG_SOURCES})
  target_link_libraries(${name} PUBLIC thcm_clang ${ARG_LINK})
endfunction()
