add_executable(stonezero-kernels kernels.cpp)
target_link_libraries(stonezero-kernels PRIVATE stonezero_nn)
