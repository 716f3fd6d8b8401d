add_executable(stonezero-kernels kernels.cpp)
target_link_libraries(stonezero-kernels PRIVATE stonezero_nn)
add_executable(stonezero-cell-net cell_net.cpp)
target_link_libraries(stonezero-cell-net PRIVATE stonezero_nn)

if(STONEZERO_TORCH)
  add_executable(stonezero-device device.cpp)
  target_link_libraries(stonezero-device PRIVATE stonezero_train)
endif()
