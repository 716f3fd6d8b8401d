# Finds LibTorch in an unpacked archive, a conda environment or a Python's torch package, and
# defines LibTorch::LibTorch. LibTorch's own CMake package is not used, because in a CUDA wheel it
# stops with an error unless the CUDA toolkit is installed.

set(torch_hints "")
if(Torch_DIR)
  list(APPEND torch_hints "${Torch_DIR}/../../..")
endif()
foreach(prefix IN LISTS CMAKE_PREFIX_PATH)
  list(APPEND torch_hints "${prefix}/../..") # torch.utils.cmake_prefix_path is <torch>/share/cmake
endforeach()
find_package(Python QUIET COMPONENTS Interpreter)
if(Python_Interpreter_FOUND)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c
      "import importlib.util as u; print(u.find_spec('torch').submodule_search_locations[0])"
    OUTPUT_VARIABLE torch_package OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  list(APPEND torch_hints ${torch_package})
endif()

set(torch_scope "")
if(SKBUILD) # a wheel is pinned to the Python package, so no other copy will do
  set(torch_hints ${torch_package})
  set(torch_scope NO_DEFAULT_PATH)
endif()

set(torch_api torch/csrc/api/include)
find_path(LibTorch_INCLUDE_DIR ${torch_api}/torch/torch.h HINTS ${torch_hints} PATH_SUFFIXES include
  ${torch_scope})
foreach(library torch torch_cpu c10)
  find_library(LibTorch_${library} ${library} HINTS "${LibTorch_INCLUDE_DIR}/../lib" NO_CMAKE_PATH
    ${torch_scope})
endforeach()

foreach(header ${torch_api}/torch/version.h torch/headeronly/version.h)
  if(EXISTS "${LibTorch_INCLUDE_DIR}/${header}")
    file(READ "${LibTorch_INCLUDE_DIR}/${header}" text)
    if(text MATCHES "TORCH_VERSION_MAJOR ([0-9]+).*TORCH_VERSION_MINOR ([0-9]+)")
      set(LibTorch_VERSION "${CMAKE_MATCH_1}.${CMAKE_MATCH_2}")
    endif()
  endif()
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibTorch
  REQUIRED_VARS LibTorch_torch LibTorch_torch_cpu LibTorch_c10 LibTorch_INCLUDE_DIR
  VERSION_VAR LibTorch_VERSION)

if(NOT LibTorch_FOUND)
  # Forget a copy that is too old, so that the next run can find another.
  foreach(part INCLUDE_DIR torch torch_cpu c10)
    unset(LibTorch_${part} CACHE)
  endforeach()
elseif(NOT TARGET LibTorch::LibTorch)
  add_library(LibTorch::LibTorch INTERFACE IMPORTED)
  target_include_directories(LibTorch::LibTorch INTERFACE
    "${LibTorch_INCLUDE_DIR}" "${LibTorch_INCLUDE_DIR}/${torch_api}")
  # pip's torch 2.11 exports parts of std::filesystem, whose remove_all crashes. The C++ library
  # comes first, so that its own are the ones used.
  set(standard_library ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER standard_library INCLUDE REGEX "^stdc\\+\\+$")
  list(TRANSFORM standard_library PREPEND "-l") # CMake would drop the bare name
  target_link_libraries(LibTorch::LibTorch INTERFACE
    ${standard_library} "${LibTorch_torch}" "${LibTorch_torch_cpu}" "${LibTorch_c10}")
  if(NOT APPLE)
    # libtorch has no symbol that we use, but it registers the backends. It finds its own
    # dependencies at run time, where the linker may not.
    target_link_options(LibTorch::LibTorch INTERFACE LINKER:--no-as-needed,--allow-shlib-undefined)
  endif()
endif()
