add_library(stonezero_cli STATIC display.cpp inputs.cpp options.cpp python_command.cpp)
target_link_libraries(stonezero_cli PUBLIC stonezero_agent PRIVATE CLI11::CLI11)
# Parsing arguments needs no speed, and CLI11 is slow to optimize.
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(stonezero
  analyze.cpp arena.cpp arena_report.cpp bench.cpp main.cpp play.cpp review.cpp)
target_link_libraries(stonezero PRIVATE stonezero_cli stonezero_selfplay nlohmann_json::nlohmann_json)

if(STONEZERO_TORCH)
  add_executable(stonezero-train progress.cpp train_main.cpp train_request.cpp train_settings.cpp)
  target_link_libraries(stonezero-train PRIVATE stonezero_cli stonezero_train)
endif()

# The executables look for shipped files in ../share/stonezero.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/stonezero")
foreach(folder configs models web)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}"
    "${PROJECT_BINARY_DIR}/share/stonezero/${folder}" SYMBOLIC)
endforeach()
