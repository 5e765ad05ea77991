file(GLOB_RECURSE resources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     bundled/* check/harness/* output/page/* explain/*.yaml verify/reference/* verify/harness/* verify/extension/harness/*
     verify/verdict/*
     "${PROJECT_SOURCE_DIR}/matchers/python/*.py"
     "${PROJECT_SOURCE_DIR}/matchers/python/*.in" "${PROJECT_SOURCE_DIR}/matchers/python/*.yaml"
     "${PROJECT_SOURCE_DIR}/runtime/include/*")
list(FILTER resources EXCLUDE REGEX "__pycache__")
list(JOIN resources "\n" resource_lines)
file(CONFIGURE OUTPUT resources.txt CONTENT "${resource_lines}\n")
list(TRANSFORM resources PREPEND "${PROJECT_SOURCE_DIR}/")
add_custom_command(
  OUTPUT Resources.inc
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DLIST=resources.txt
          -DOUTPUT=Resources.inc -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  DEPENDS ${resources} "${CMAKE_CURRENT_BINARY_DIR}/resources.txt"
  COMMENT "Embedding the reference THC, the harness and the runtime"
  VERBATIM)

# Clang's own headers, but for the two thirds of them that serve other processors.
set(clang_headers "${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
file(GLOB_RECURSE headers RELATIVE "${clang_headers}" "${clang_headers}/include/*")
list(FILTER headers EXCLUDE REGEX
     "^include/(altivec|arm|hexagon|hvx|la?sx|opencl|ppc|riscv|sanitizer|vecintrin|velintrin|wasm)")
list(JOIN headers "\n" header_lines)
file(CONFIGURE OUTPUT clang_headers.txt CONTENT "${header_lines}\n")
add_custom_command(
  OUTPUT ClangHeaders.inc
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${clang_headers}" -DLIST=clang_headers.txt
          -DOUTPUT=ClangHeaders.inc -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/clang_headers.txt"
  COMMENT "Embedding Clang's headers"
  VERBATIM)
add_custom_target(thcm_resources DEPENDS Resources.inc ClangHeaders.inc)

file(GLOB sources CONFIGURE_DEPENDS
     apply/*.cpp census/*.cpp check/*.cpp discover/*.cpp explain/*.cpp frontend/*.cpp output/*.cpp
     plan/*.cpp stable/*.cpp support/*.cpp)
thcm_library(thcm_tool SOURCES Port.cpp ${sources} LINK thcm_rules)
add_dependencies(thcm_tool thcm_resources)
target_include_directories(thcm_tool PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

set_source_files_properties(output/SarifReport.cpp PROPERTIES
  COMPILE_DEFINITIONS "THCM_VERSION=\"${PROJECT_VERSION}\"")

add_subdirectory(verify)

add_executable(thc-migrate main.cpp cli/Config.cpp cli/NextSteps.cpp cli/Options.cpp cli/ReportSink.cpp)
target_compile_definitions(thc-migrate PRIVATE "THCM_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(thc-migrate PRIVATE thcm_tool thcm_verify)
# One file that runs on any Linux, however old its C library.
target_link_options(thc-migrate PRIVATE -static)
if(SKBUILD)
  set(CMAKE_INSTALL_BINDIR "${SKBUILD_SCRIPTS_DIR}")
endif()
install(TARGETS thc-migrate COMPONENT tool)
