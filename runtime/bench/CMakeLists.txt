add_library(tensoriter_peers OBJECT peers.cu)
set_target_properties(tensoriter_peers PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(tensoriter_peers PUBLIC tensoriter)
tensoriter_warnings(tensoriter_peers)

add_executable(tensoriter_bench main.cpp)
# torch.compile needs Python, so the sweep is a library that sweep.py loads.
add_library(tensoriter_sweep MODULE sweep.cpp)
foreach(target tensoriter_bench tensoriter_sweep)
  target_link_libraries(${target} PRIVATE tensoriter_peers tensoriter_torch)
  tensoriter_warnings(${target})
endforeach()
