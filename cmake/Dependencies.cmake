# Takes each library of libraries.json from the system, or else fetches its pinned source. All that
# is missing goes in one message.
include(FetchContent)
find_package(Threads REQUIRED)

set(STONEZERO_DOWNLOAD_DIR "${PROJECT_BINARY_DIR}/downloads" CACHE PATH
  "Where pinned libraries are unpacked")
file(READ "${CMAKE_CURRENT_LIST_DIR}/libraries.json" pins)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  "${CMAKE_CURRENT_LIST_DIR}/libraries.json")

set(wanted Eigen3 nlohmann_json fmt hwy) # only their headers are used
if(NOT STONEZERO_LIBRARY_ONLY)
  list(APPEND wanted CLI11 ZLIB)
endif()
set(missing "") # lines of the message: what no download can supply
set(absent "") # and what one can
set(debian_packages "")
set(conda_packages "")

if(STONEZERO_TESTS)
  list(APPEND wanted GTest)
endif()

if(STONEZERO_PYTHON)
  find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
  if(Python_FOUND)
    list(APPEND wanted pybind11)
  else()
    string(APPEND missing " - Python 3.10 or newer, with its headers\n")
    string(APPEND debian_packages " python3-dev")
    string(APPEND conda_packages " python")
  endif()
endif()

if(STONEZERO_TORCH)
  list(APPEND wanted yaml-cpp)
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

  find_package(LibTorch 2.7 QUIET)
  if(NOT LibTorch_FOUND)
    string(APPEND missing
      " - LibTorch 2.7 or newer: run `pip install torch`, or pass -DCMAKE_PREFIX_PATH=<libtorch>.\n"
      "   Only training needs it; -DSTONEZERO_TORCH=OFF builds the rest.\n")
    string(APPEND conda_packages " libtorch")
  endif()
endif()

set(from_source "")
foreach(name IN LISTS wanted)
  foreach(key target debian conda version url sha256)
    string(JSON ${key} GET "${pins}" ${name} ${key})
  endforeach()
  string(JSON minimum ERROR_VARIABLE any_version GET "${pins}" ${name} minimum)
  if(any_version)
    set(minimum "")
  endif()
  if(TARGET ${target})
    continue()
  elseif(name STREQUAL "ZLIB") # few systems have its CMake package
    find_package(ZLIB QUIET)
  else()
    find_package(${name} ${minimum} CONFIG QUIET)
  endif()
  if(${name}_FOUND)
    continue()
  endif()

  list(APPEND from_source ${name})
  string(TOUPPER "FETCHCONTENT_SOURCE_DIR_${name}" unpacked)
  set(folder "${STONEZERO_DOWNLOAD_DIR}/${name}-${version}")
  file(GLOB files "${folder}/*") # a failed download leaves the folder empty
  if(files AND NOT ${unpacked})
    set(${unpacked} "${folder}")
  elseif(NOT ${unpacked})
    # FetchContent's stamps, before and since CMake 3.30, would count a deleted folder as fetched.
    string(TOLOWER ${name} content)
    file(REMOVE_RECURSE "${FETCHCONTENT_BASE_DIR}/${content}-subbuild"
      "${CMAKE_BINARY_DIR}/CMakeFiles/fc-stamp/${content}")
    string(REGEX REPLACE ".+" " \\0 or newer" minimum "${minimum}")
    string(APPEND absent " - ${name}${minimum}\n")
    string(APPEND debian_packages " ${debian}")
    string(APPEND conda_packages " ${conda}")
  endif()
  # With no project in SOURCE_SUBDIR it only unpacks, so the library stays out of `all` and `install`.
  FetchContent_Declare(${name} URL "${url}" URL_HASH SHA256=${sha256} TLS_VERIFY ON
    INACTIVITY_TIMEOUT 30 DOWNLOAD_NO_PROGRESS ON SOURCE_DIR "${folder}" SOURCE_SUBDIR no-project)
endforeach()

set(advice "")
if(NOT SKBUILD) # pyproject.toml has the advice for pip's users
  string(APPEND advice " \n With conda:         conda install -c conda-forge${conda_packages}\n")
  if(debian_packages)
    string(APPEND advice " On Debian, Ubuntu:  sudo apt-get install${debian_packages}\n")
  endif()
  string(APPEND advice " With no network:    see scripts/pack_offline.py in docs/building.md\n"
    " Or use scripts/stonezero, which installs what is missing.")
endif()
if(missing OR (absent AND NOT STONEZERO_DOWNLOAD))
  message(FATAL_ERROR " StoneZero cannot find:\n${absent}${missing}${advice}")
elseif(absent) # said first, since a failed download stops CMake
  message(" StoneZero cannot find these, and will download them. If that fails, install them.\n"
    "${absent}${advice}")
endif()
if(from_source)
  FetchContent_MakeAvailable(${from_source})
endif()

function(stonezero_headers name folder)
  if(name IN_LIST from_source)
    string(JSON target GET "${pins}" ${name} target)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE "${folder}")
  endif()
endfunction()

stonezero_headers(Eigen3 "${eigen3_SOURCE_DIR}")
stonezero_headers(nlohmann_json "${nlohmann_json_SOURCE_DIR}/include")
stonezero_headers(CLI11 "${cli11_SOURCE_DIR}/include")
stonezero_headers(fmt "${fmt_SOURCE_DIR}/include")
stonezero_headers(hwy "${hwy_SOURCE_DIR}")
if(ZLIB IN_LIST from_source)
  # Its own project differs from release to release, and some write into the source folder.
  enable_language(C)
  file(GLOB files "${zlib_SOURCE_DIR}/*.c")
  add_library(stonezero_zlib STATIC EXCLUDE_FROM_ALL ${files})
  target_include_directories(stonezero_zlib SYSTEM PUBLIC "${zlib_SOURCE_DIR}")
  target_compile_definitions(stonezero_zlib PRIVATE Z_HAVE_UNISTD_H)
  set_target_properties(stonezero_zlib PROPERTIES C_VISIBILITY_PRESET hidden)
  add_library(ZLIB::ZLIB ALIAS stonezero_zlib)
endif()
if(GTest IN_LIST from_source)
  set(BUILD_GMOCK OFF)
  set(INSTALL_GTEST OFF)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # so that its options obey those variables
  add_subdirectory("${gtest_SOURCE_DIR}" "${gtest_BINARY_DIR}" EXCLUDE_FROM_ALL)
endif()
if(pybind11 IN_LIST from_source)
  add_subdirectory("${pybind11_SOURCE_DIR}" "${pybind11_BINARY_DIR}" EXCLUDE_FROM_ALL)
endif()
if(yaml-cpp IN_LIST from_source)
  # Its own project predates CMake 4, and has globs that would leave Ninja never up to date.
  file(GLOB files "${yaml-cpp_SOURCE_DIR}/src/*.cpp")
  add_library(yaml-cpp STATIC EXCLUDE_FROM_ALL ${files})
  target_include_directories(yaml-cpp SYSTEM PUBLIC "${yaml-cpp_SOURCE_DIR}/include")
  target_compile_definitions(yaml-cpp PUBLIC YAML_CPP_STATIC_DEFINE)
  target_compile_options(yaml-cpp PRIVATE "SHELL:-include cstdint") # for GCC 15
endif()
if(TARGET yaml-cpp AND NOT TARGET yaml-cpp::yaml-cpp) # before 0.8 it had no namespace
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()
