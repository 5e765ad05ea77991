# The kernels' own code, built by the C++ compiler and run thread by thread with no GPU. This is a
# folder of its own because a source file has one language in each.
list(TRANSFORM on_both PREPEND ../)
set_source_files_properties(${on_both} PROPERTIES LANGUAGE CXX)
tensoriter_test(tensoriter_host_tests host ${on_both} iteration_test.cpp planning_test.cpp)
target_compile_definitions(tensoriter_host_tests PRIVATE TENSORITER_ON_HOST)
