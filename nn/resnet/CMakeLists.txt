stonezero_family(SOURCES evaluator.cpp family.cpp spec.cpp TORCH torch/trunk.cpp)
