stonezero_family(
  SOURCES family.cpp float_evaluator.cpp integer_evaluator.cpp pattern_table.cpp patterns.cpp spec.cpp
  TORCH pattern_gradients.cpp torch/gradients.cpp torch/trunk.cpp)
