add_compile_options(${cold})

# What both executables use.
add_library(stonezero_cli STATIC
  command.cpp flags.cpp hand_over.cpp inputs.cpp shell.cpp terminal/display.cpp
  train/options.cpp)
target_link_libraries(stonezero_cli PUBLIC stonezero_agent PRIVATE CLI11::CLI11)
# CLI11 is slow to optimize.
set_source_files_properties(flags.cpp PROPERTIES COMPILE_OPTIONS -O0)

file(GLOB command_files commands/[a-z]*.cpp)
add_executable(stonezero main.cpp ${command_files}
  terminal/analysis.cpp terminal/arena_report.cpp terminal/move_help.cpp terminal/review.cpp
  terminal/terminal_game.cpp)
target_link_libraries(stonezero PRIVATE stonezero_cli stonezero_selfplay nlohmann_json::nlohmann_json)
stonezero_unity(stonezero_cli stonezero)

if(STONEZERO_TORCH)
  add_executable(stonezero-train train/given_settings.cpp train/json_progress.cpp train/main.cpp
    train/next_commands.cpp train/progress.cpp train/request.cpp)
  target_link_libraries(stonezero-train PRIVATE stonezero_cli stonezero_train
    nlohmann_json::nlohmann_json)
  stonezero_unity(stonezero-train)
endif()

configure_file(../python/run_command.py "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/run_command.py" COPYONLY)

# The executables look for shipped files in ../share/stonezero.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/stonezero")
foreach(folder configs examples models web)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}"
    "${PROJECT_BINARY_DIR}/share/stonezero/${folder}" SYMBOLIC)
endforeach()
