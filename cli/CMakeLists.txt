# One line for each command, in the order of the help. cli/command.h says what its file holds.
set(commands
  new
  check
  train
  report
  balance
  export
  play
  serve
  analyze
  solve
  arena
  ugi
  gtp
  perft
  bench
)

# What both executables use.
add_library(stonezero_cli STATIC
  command.cpp display.cpp flags.cpp inputs.cpp python_command.cpp shell.cpp train_options.cpp)
target_link_libraries(stonezero_cli PUBLIC stonezero_agent PRIVATE CLI11::CLI11)
# Parsing arguments needs no speed, and CLI11 is slow to optimize.
set_source_files_properties(flags.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(stonezero analysis.cpp arena_report.cpp hand_over.cpp main.cpp move_help.cpp
  review.cpp terminal_game.cpp)
set(command_list "")
foreach(command IN LISTS commands)
  target_sources(stonezero PRIVATE ${command}.cpp)
  string(APPEND command_list "STONEZERO_COMMAND(${command})\n")
endforeach()
file(CONFIGURE OUTPUT command_list.inc CONTENT "${command_list}")
target_include_directories(stonezero PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(stonezero PRIVATE stonezero_cli stonezero_selfplay nlohmann_json::nlohmann_json)

if(STONEZERO_TORCH)
  add_executable(stonezero-train progress.cpp train_json.cpp train_main.cpp train_next_commands.cpp
    train_request.cpp train_settings.cpp)
  target_link_libraries(stonezero-train PRIVATE stonezero_cli stonezero_train
    nlohmann_json::nlohmann_json)
endif()

# The executables look for shipped files in ../share/stonezero.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/stonezero")
foreach(folder configs examples models web)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}"
    "${PROJECT_BINARY_DIR}/share/stonezero/${folder}" SYMBOLIC)
endforeach()
