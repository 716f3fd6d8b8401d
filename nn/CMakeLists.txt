# One line for each folder of a family. net_family.h says what it holds.
set(families
  mlp
  cell
  resnet
)

add_library(stonezero_nn STATIC
  model.cpp net.cpp net_family.cpp net_shape.cpp
  cpu/cpu_evaluator.cpp cpu/heads.cpp
  kernels/byte_weights.cpp kernels/kernels.cpp)
if(NOT STONEZERO_LIBRARY_ONLY)
  target_sources(stonezero_nn PRIVATE batch_queue.cpp board_inputs.cpp cache.cpp save_model.cpp)
endif()
target_include_directories(stonezero_nn PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

set(float_kernels kernels/conv_kernels.cpp kernels/row_kernels.cpp)
set(integer_kernels kernels/integer_kernels.cpp)
set(torch_sources "")
# A family's CMakeLists.txt lists its files with this. Kernels are compiled for each instruction set.
macro(stonezero_family)
  cmake_parse_arguments(own "" "" "SOURCES;FLOAT_KERNELS;INTEGER_KERNELS;TORCH" ${ARGN})
  foreach(kind SOURCES FLOAT_KERNELS INTEGER_KERNELS TORCH)
    list(TRANSFORM own_${kind} PREPEND "${CMAKE_CURRENT_LIST_DIR}/")
  endforeach()
  target_sources(stonezero_nn PRIVATE ${own_SOURCES})
  list(APPEND float_kernels ${own_FLOAT_KERNELS})
  list(APPEND integer_kernels ${own_INTEGER_KERNELS})
  list(APPEND torch_sources ${own_TORCH})
endmacro()
set(family_list "")
foreach(family IN LISTS families)
  include(${family}/CMakeLists.txt)
  string(APPEND family_list "STONEZERO_FAMILY(${family})\n")
endforeach()
file(CONFIGURE OUTPUT family_list.inc CONTENT "${family_list}")
target_link_libraries(stonezero_nn PUBLIC stonezero_formats PRIVATE nlohmann_json::nlohmann_json)

# These two have vectors of bytes in every processor, so their one copy has integers.
check_cxx_symbol_exists(__aarch64__ "" STONEZERO_ARM64)
if(STONEZERO_ARM64 OR EMSCRIPTEN)
  set(portable_integers ON)
  target_compile_definitions(stonezero_nn PRIVATE STONEZERO_PORTABLE_INTEGERS)
endif()

# One copy of the kernels for an instruction set; further arguments are its compiler flags.
function(stonezero_kernels isa)
  set(target stonezero_kernels_${isa})
  add_library(${target} OBJECT ${float_kernels})
  if(portable_integers OR NOT isa STREQUAL portable)
    target_sources(${target} PRIVATE ${integer_kernels})
    # Only its headers.
    target_include_directories(${target} SYSTEM PRIVATE
      "$<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>")
    # A sanitizer would turn on its assertions, which are in its library.
    target_compile_definitions(${target} PRIVATE HWY_IS_DEBUG_BUILD=0)
  endif()
  target_link_libraries(${target} PRIVATE stonezero_core Eigen3::Eigen)
  # Eigen unrolls a block into registers only below its limit.
  target_compile_definitions(${target} PRIVATE
    STONEZERO_ISA=${isa} Eigen=Eigen_${isa} EIGEN_NO_DEBUG EIGEN_UNROLLING_LIMIT=1000)
  # Optimized in every build type, so that no standard-library template is left to be merged.
  target_compile_options(${target} PRIVATE -O3 -ffp-contract=fast ${ARGN})
  target_sources(stonezero_nn PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

# A compiler may fuse a multiply-add on one path and not on another, and a position's result would
# then depend on its batch.
set_source_files_properties(${integer_kernels} PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

stonezero_kernels(portable)
if(EMSCRIPTEN) # Eigen knows WebAssembly's SIMD only as SSE2
  set_source_files_properties(${float_kernels} PROPERTIES COMPILE_OPTIONS -msse2)
  list(TRANSFORM families APPEND /spec.cpp OUTPUT_VARIABLE specs)
  set_source_files_properties( # no search waits on these
    model.cpp net_shape.cpp ${specs} PROPERTIES COMPILE_OPTIONS "${cold}")
endif()
if(STONEZERO_X86_64)
  stonezero_kernels(avx2 -mavx2 -mfma -mno-avx512f) # whatever -march the user gave
  stonezero_kernels(avx512 -mfma -mavx512bw -mavx512dq -mavx512vl -mavx512vnni)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # Its own AVX-512 headers set these off.
    target_compile_options(stonezero_kernels_avx512 PRIVATE -Wno-uninitialized -Wno-maybe-uninitialized)
  endif()
endif()

stonezero_unity(stonezero_nn)

if(STONEZERO_TORCH)
  add_subdirectory(torch)
endif()
