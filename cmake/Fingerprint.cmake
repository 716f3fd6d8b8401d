# stonezero_fingerprint(FILE) has the build write FILE, in C++, with a hash of the sources that
# decide self-play. A cluster refuses a worker whose hash differs from the run's.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(stonezero_fingerprint output)
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_FILE}")
    add_custom_command(OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${output}" -P "${script}"
      DEPENDS "${script}" DEPFILE "${output}.d" VERBATIM)
  endfunction()
  return()
endif()

# The rest runs in the build, and again whenever something listed in OUTPUT.d has changed.
cmake_minimum_required(VERSION 3.22...3.31)

# Whole layers, so that a new file cannot be missed. Hidden files are editors' and macOS's.
set(files python/stonezero/_cluster/task.py)
foreach(layer core env formats nn search selfplay examples/games)
  file(GLOB_RECURSE found RELATIVE "${ROOT}"
    "${ROOT}/${layer}/*.h" "${ROOT}/${layer}/*.cpp" "${ROOT}/${layer}/CMakeLists.txt")
  if(NOT found)
    message(FATAL_ERROR "There are no sources in ${ROOT}/${layer}")
  endif()
  list(APPEND files ${found})
endforeach()
list(FILTER files EXCLUDE REGEX "^nn/(.*/)?torch/|/\\.") # workers have no LibTorch
list(SORT files)

set(hashes "")
set(inputs "")
foreach(file IN LISTS files)
  file(READ "${ROOT}/${file}" text)
  string(REPLACE "\r\n" "\n" text "${text}")
  string(SHA256 hash "${text}")
  string(APPEND hashes "${hash} ${file}\n")
  cmake_path(GET file PARENT_PATH folder) # a new file touches it
  list(APPEND inputs "${ROOT}/${file}" "${ROOT}/${folder}")
endforeach()
string(SHA256 fingerprint "${hashes}")
string(SUBSTRING "${fingerprint}" 0 12 fingerprint)

# This leaves the file alone if it is the same, and then nothing is compiled.
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
namespace stonezero::python {
const char* selfplay_fingerprint() { return "@fingerprint@"; }
}
]] @ONLY)

list(REMOVE_DUPLICATES inputs)
set(rule "${OUTPUT}:" ${inputs})
list(TRANSFORM rule REPLACE "([ #])" "\\\\\\1")
list(JOIN rule " " rule)
file(WRITE "${OUTPUT}.d" "${rule}\n")
