stonezero_family(
  SOURCES board.cpp family.cpp float_pass.cpp integer_trunk.cpp kernels.cpp spec.cpp
  FLOAT_KERNELS backward_kernels.cpp forward_kernels.cpp
  INTEGER_KERNELS integer_kernels.cpp
  TORCH torch/gradients.cpp torch/trunk.cpp)
