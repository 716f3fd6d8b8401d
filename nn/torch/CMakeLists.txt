# LibTorch's headers take ten seconds to compile. Every folder named torch/ shares one pass over them.
add_library(stonezero_nn_torch STATIC
  autograd_gradients.cpp batch_stager.cpp cuda_graph.cpp device.cpp device_function.cpp
  device_net.cpp forward.cpp learner.cpp ${torch_sources})
target_include_directories(stonezero_nn_torch PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/..")
target_link_libraries(stonezero_nn_torch PUBLIC stonezero_nn
  PRIVATE LibTorch::LibTorch ${CMAKE_DL_LIBS})
stonezero_unity(stonezero_nn_torch)
