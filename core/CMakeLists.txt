add_library(stonezero_core STATIC
  format.cpp isa.cpp log.cpp stopwatch.cpp setting.cpp text.cpp thread_pool.cpp
  os/huge_pages.cpp os/read_file.cpp)
if(STONEZERO_LIBRARY_ONLY)
  target_sources(stonezero_core PRIVATE plain_checksum.cpp)
else()
  target_sources(stonezero_core PRIVATE checksum.cpp
    os/cgroups.cpp os/child.cpp os/files.cpp os/isolated.cpp os/line_file.cpp os/machine.cpp
    os/pipe.cpp os/program.cpp os/spawn.cpp os/subprocess.cpp)
  target_link_libraries(stonezero_core PRIVATE ZLIB::ZLIB)
endif()
target_include_directories(stonezero_core PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(stonezero_core PUBLIC STONEZERO_VERSION="${PROJECT_VERSION}")
if(NOT EMSCRIPTEN) # its threads need headers that static hosts do not send
  target_link_libraries(stonezero_core PUBLIC Threads::Threads)
endif()
# Only its headers, since format.cpp compiles fmt once for all.
target_include_directories(stonezero_core SYSTEM PUBLIC
  "$<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>")
set_source_files_properties(format.cpp PROPERTIES COMPILE_OPTIONS "${cold}")
stonezero_unity(stonezero_core)
