cmake_minimum_required(VERSION 3.22...3.31)
project(stonezero VERSION 0.1.0 LANGUAGES CXX)

option(STONEZERO_TORCH "Build the trainer, which needs LibTorch" ON)
option(STONEZERO_TESTS "Build the C++ tests" ${PROJECT_IS_TOP_LEVEL})
option(STONEZERO_PYTHON "Build the Python package" OFF)
option(STONEZERO_FUZZ "Build the fuzzer, as scripts/fuzz does" OFF)
option(STONEZERO_DOWNLOAD "Download pinned copies of missing libraries" ON)
if(SKBUILD AND STONEZERO_TORCH STREQUAL "") # an empty environment variable counts as unset
  set(STONEZERO_TORCH ON)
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

# Each layer uses only those before it.
add_subdirectory(core)
add_subdirectory(env)
add_subdirectory(nn)
add_subdirectory(search)
add_subdirectory(selfplay)
add_subdirectory(agent)
if(STONEZERO_TORCH)
  add_subdirectory(train)
endif()
add_subdirectory(cli)
if(NOT SKBUILD) # a wheel installs its own files
  add_subdirectory(embed/c)
endif()
if(STONEZERO_PYTHON)
  add_subdirectory(python)
endif()
if(STONEZERO_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
