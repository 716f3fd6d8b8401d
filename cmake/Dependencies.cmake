# Finds each library, or else downloads a pinned copy. All that is missing goes in one message.
include(Download)
find_package(Threads REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

set(missing "")
set(missing_debian "")
set(missing_conda "")

# A download is built with its own CMake project, or with HEADERS taken as an include folder.
# PACKAGES are its names in Debian and in conda-forge (which Homebrew mostly shares).
macro(stonezero_require name)
  cmake_parse_arguments(arg "" "TARGET;VERSION;URL;SHA256;HEADERS" "PACKAGES" ${ARGN})
  if(NOT TARGET "${arg_TARGET}")
    find_package(${name} CONFIG QUIET)
  endif()
  if(NOT ${name}_FOUND AND NOT TARGET "${arg_TARGET}")
    stonezero_download(${name} ${arg_VERSION} ${arg_URL} ${arg_SHA256})
    if(NOT source)
      list(POP_FRONT arg_PACKAGES debian conda)
      string(APPEND missing " - ${name} (${problem})\n")
      string(APPEND missing_debian " ${debian}")
      string(APPEND missing_conda " ${conda}")
    elseif(arg_HEADERS)
      add_library(${arg_TARGET} INTERFACE IMPORTED)
      target_include_directories(${arg_TARGET} INTERFACE "${source}/${arg_HEADERS}")
    else()
      add_subdirectory("${source}" "${PROJECT_BINARY_DIR}/libraries/${name}" EXCLUDE_FROM_ALL)
    endif()
  endif()
endmacro()

stonezero_require(Eigen3 TARGET Eigen3::Eigen HEADERS . PACKAGES libeigen3-dev eigen VERSION 5.0.1
  URL https://gitlab.com/libeigen/eigen/-/archive/5.0.1/eigen-5.0.1.tar.gz
  SHA256 e9c326dc8c05cd1e044c71f30f1b2e34a6161a3b6ecf445d56b53ff1669e3dec)
stonezero_require(nlohmann_json TARGET nlohmann_json::nlohmann_json HEADERS include
  PACKAGES nlohmann-json3-dev nlohmann_json VERSION 3.12.0
  URL https://github.com/nlohmann/json/archive/v3.12.0.tar.gz
  SHA256 4b92eb0c06d10683f7447ce9406cb97cd4b453be18d7279320f7b2f025c10187)
stonezero_require(CLI11 TARGET CLI11::CLI11 HEADERS include PACKAGES libcli11-dev cli11 VERSION 2.7.2
  URL https://github.com/CLIUtils/CLI11/archive/v2.7.2.tar.gz
  SHA256 46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da)

if(STONEZERO_TESTS)
  set(BUILD_GMOCK OFF)
  set(INSTALL_GTEST OFF)
  stonezero_require(GTest PACKAGES libgtest-dev gtest VERSION 1.18.0
    URL https://github.com/google/googletest/archive/refs/tags/v1.18.0.tar.gz
    SHA256 6e3191c1455468b3fc35a417fb565c1c5071aee1b7e7f85e30cf48a98d37d8b5)
endif()

if(STONEZERO_PYTHON)
  find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
  if(Python_FOUND)
    stonezero_require(pybind11 PACKAGES pybind11-dev pybind11 VERSION 3.0.4
      URL https://github.com/pybind/pybind11/archive/v3.0.4.tar.gz
      SHA256 74b6a2c2b4573a400cafb6ecbf60c98df300cd3d0041296b913d02b2cbbb2676)
  else()
    string(APPEND missing " - Python 3.10 or newer, with its headers\n")
    string(APPEND missing_debian " python3-dev")
    string(APPEND missing_conda " python")
  endif()
endif()

if(STONEZERO_TORCH)
  # yaml-cpp 0.8.0 predates CMake 4 and GCC 15.
  set(CMAKE_POLICY_VERSION_MINIMUM 3.10)
  set(CMAKE_POLICY_DEFAULT_CMP0063 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(YAML_BUILD_SHARED_LIBS OFF)
  if(SKBUILD) # a wheel must not need the shared library, so take the static one or build it
    set(CMAKE_DISABLE_FIND_PACKAGE_yaml-cpp ON)
    find_library(yaml_archive libyaml-cpp.a NO_CACHE)
    find_path(yaml_headers yaml-cpp/yaml.h NO_CACHE NO_DEFAULT_PATH
      PATHS "${yaml_archive}/../../include" "${yaml_archive}/../../../include")
    if(yaml_archive AND yaml_headers)
      add_library(yaml-cpp::yaml-cpp STATIC IMPORTED)
      set_target_properties(yaml-cpp::yaml-cpp PROPERTIES
        IMPORTED_LOCATION "${yaml_archive}" INTERFACE_INCLUDE_DIRECTORIES "${yaml_headers}")
    endif()
  endif()
  stonezero_require(yaml-cpp TARGET yaml-cpp::yaml-cpp PACKAGES libyaml-cpp-dev yaml-cpp VERSION 0.8.0
    URL https://github.com/jbeder/yaml-cpp/archive/refs/tags/0.8.0.tar.gz
    SHA256 fbe74bbdcee21d656715688706da3c8becfd946d92cd44705cc6098bb23b3a16)
  if(TARGET yaml-cpp AND NOT yaml-cpp_FOUND)
    target_compile_options(yaml-cpp PRIVATE "SHELL:-include cstdint")
  endif()
  if(TARGET yaml-cpp AND NOT TARGET yaml-cpp::yaml-cpp) # before 0.8 it had no namespace
    add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
  endif()

  find_package(LibTorch 2.7 QUIET)
  if(NOT LibTorch_FOUND)
    string(APPEND missing
      " - LibTorch 2.7 or newer: run `pip install torch`, or pass -DCMAKE_PREFIX_PATH=<libtorch>.\n"
      "   Only training needs it; -DSTONEZERO_TORCH=OFF builds the rest.\n")
    string(APPEND missing_conda " libtorch")
  endif()
endif()

if(missing AND SKBUILD) # pyproject.toml has the advice for pip's users
  message(FATAL_ERROR " StoneZero cannot find:\n${missing}")
elseif(missing)
  set(advice " With conda:         conda install -c conda-forge${missing_conda}\n")
  if(missing_debian)
    string(APPEND advice " On Debian, Ubuntu:  sudo apt-get install${missing_debian}\n")
  endif()
  message(FATAL_ERROR " StoneZero cannot find:\n${missing} \n${advice}"
    " Or use scripts/stonezero, which installs what is missing.")
endif()
