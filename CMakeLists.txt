cmake_minimum_required(VERSION 3.22...3.31)
project(stonezero VERSION 0.1.0 LANGUAGES CXX)

option(STONEZERO_TORCH "Build the trainer, which needs LibTorch" ON)
option(STONEZERO_TESTS "Build the C++ tests" ${PROJECT_IS_TOP_LEVEL})
option(STONEZERO_PYTHON "Build the Python package" OFF)
option(STONEZERO_FUZZ "Build the fuzzer, as scripts/fuzz does" OFF)
option(STONEZERO_DOWNLOAD "Download pinned copies of missing libraries" ON)
option(STONEZERO_LIBRARY_ONLY "Build the C library alone, which needs no POSIX" OFF)
set(STONEZERO_GAME_FILE "" CACHE FILEPATH "A game file to link into that library")
if(EMSCRIPTEN OR WIN32 OR ANDROID OR IOS OR STONEZERO_GAME_FILE)
  set(STONEZERO_LIBRARY_ONLY ON)
endif()
if(STONEZERO_LIBRARY_ONLY)
  set(STONEZERO_TORCH OFF)
  set(STONEZERO_TESTS OFF)
  set(STONEZERO_PYTHON OFF)
endif()
if(SKBUILD AND STONEZERO_TORCH STREQUAL "") # an empty environment variable counts as unset
  set(STONEZERO_TORCH ON)
endif()

list(LENGTH CMAKE_OSX_ARCHITECTURES architectures)
if(architectures GREATER 1) # each has its own kernels, which are chosen as the build is configured
  message(FATAL_ERROR "Build for one of CMAKE_OSX_ARCHITECTURES at a time, and join the results with lipo.")
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)

if(SKBUILD) # pip runs Ninja with its own number of jobs, which ignores memory
  find_package(Python REQUIRED COMPONENTS Interpreter)
  execute_process(COMMAND "${Python_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/scripts/lib/jobs.py"
    OUTPUT_VARIABLE jobs OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set_property(GLOBAL APPEND PROPERTY JOB_POOLS stonezero=${jobs})
  set(CMAKE_JOB_POOL_COMPILE stonezero)
  set(CMAKE_JOB_POOL_LINK stonezero)
endif()

include(Dependencies)

add_compile_options(-Wall -Wextra -Wshadow)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # its own std::string sets this off
endif()
# Only the kernels fuse multiplies and adds, so that a search rounds alike on every processor.
add_compile_options(-ffp-contract=off)
# Ask the compiler, since a Mac can build for either processor.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" STONEZERO_X86_64)
if(STONEZERO_X86_64)
  add_compile_options(-mpopcnt) # in every x86-64 processor since 2008
endif()
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(-Wa,-muse-unaligned-vector-move) # it does not align its stack for AVX
endif()
if(EMSCRIPTEN)
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(for_size -Oz) # for code whose speed does not matter
  add_compile_options(-msimd128 -fwasm-exceptions)
  add_link_options(-msimd128 -fwasm-exceptions)
endif()
if(EMSCRIPTEN OR SKBUILD) # these builds are handed on, so they must not name this folder
  add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
endif()

# Each layer uses only those before it.
add_subdirectory(core)
add_subdirectory(env)
add_subdirectory(formats)
add_subdirectory(nn)
add_subdirectory(search)
add_subdirectory(agent)
if(STONEZERO_LIBRARY_ONLY)
  add_subdirectory(embed)
  return()
endif()
add_subdirectory(selfplay)
if(STONEZERO_TORCH)
  add_subdirectory(train)
endif()
add_subdirectory(cli)
if(NOT SKBUILD) # a wheel installs its own files
  add_subdirectory(embed)
endif()
if(STONEZERO_PYTHON)
  add_subdirectory(python)
endif()
if(STONEZERO_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
