add_library(stonezero_nn STATIC
  cache.cpp cpu/cpu_evaluator.cpp cpu/dispatch.cpp model.cpp net.cpp safetensors.cpp
  stored_file.cpp)
target_link_libraries(stonezero_nn PUBLIC stonezero_env PRIVATE nlohmann_json::nlohmann_json)

# One copy of the kernels for an instruction set; further arguments are its compiler flags.
function(stonezero_kernels isa)
  set(target stonezero_kernels_${isa})
  add_library(${target} OBJECT cpu/kernels.cpp)
  target_link_libraries(${target} PRIVATE stonezero_core Eigen3::Eigen)
  # Eigen unrolls a block into registers only below its limit.
  target_compile_definitions(${target} PRIVATE
    STONEZERO_ISA=${isa} STONEZERO_ISA_NAME="${isa}" Eigen=Eigen_${isa}
    EIGEN_NO_DEBUG EIGEN_UNROLLING_LIMIT=1000)
  # Optimized in every build type, so that no standard-library template is left to be merged.
  target_compile_options(${target} PRIVATE -O3 -ffp-contract=fast ${ARGN})
  target_sources(stonezero_nn PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

stonezero_kernels(portable)
if(STONEZERO_X86_64)
  stonezero_kernels(avx2 -mavx2 -mfma)
  target_compile_definitions(stonezero_nn PRIVATE STONEZERO_HAS_AVX2)
endif()

if(STONEZERO_TORCH)
  add_subdirectory(torch)
endif()
