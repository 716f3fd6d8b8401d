add_library(stonezero_core STATIC
  checksum.cpp encoding.cpp format.cpp isa.cpp log.cpp stopwatch.cpp setting.cpp text.cpp thread_pool.cpp
  os/cgroups.cpp os/files.cpp os/isolated.cpp os/line_file.cpp os/machine.cpp os/pipe.cpp
  os/program.cpp os/subprocess.cpp)
target_include_directories(stonezero_core PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(stonezero_core PUBLIC STONEZERO_VERSION="${PROJECT_VERSION}")
target_link_libraries(stonezero_core PUBLIC Threads::Threads PRIVATE ZLIB::ZLIB)
# Only its headers, since format.cpp compiles fmt once for all.
target_include_directories(stonezero_core SYSTEM PUBLIC
  "$<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>")
