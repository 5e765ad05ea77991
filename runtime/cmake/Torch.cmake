# The target tensoriter_torch: the libraries of the PyTorch that Python imports. PyTorch's own CMake
# package is not used, because it replaces the CUDA architectures and flags of the whole build.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
execute_process(
  COMMAND "${Python3_EXECUTABLE}" -c
          "import importlib.util as u; print(u.find_spec('torch').submodule_search_locations[0])"
  OUTPUT_VARIABLE TENSORITER_TORCH_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

add_library(tensoriter_torch INTERFACE)
target_include_directories(tensoriter_torch SYSTEM INTERFACE "${TENSORITER_TORCH_DIR}/include")
target_compile_features(tensoriter_torch INTERFACE cxx_std_20)
target_link_directories(tensoriter_torch INTERFACE "${TENSORITER_TORCH_DIR}/lib")
# torch_cuda registers its kernels when it is loaded, so it must stay even if no symbol names it.
target_link_libraries(tensoriter_torch INTERFACE
  -Wl,--no-as-needed torch_cuda -Wl,--as-needed torch_cpu c10_cuda c10)
target_link_options(tensoriter_torch INTERFACE "LINKER:--allow-shlib-undefined")
