# One line for each folder under games/.
set(games
  stones
  fal_dachai
  connect_four
)

add_library(stonezero_env STATIC
  batch/batch_env.cpp game.cpp notation.cpp picture.cpp registry.cpp rule_options.cpp
  start_positions.cpp)
set(game_list "")
foreach(game IN LISTS games)
  target_sources(stonezero_env PRIVATE games/${game}/${game}.cpp)
  string(APPEND game_list "STONEZERO_GAME(${game})\n")
endforeach()
file(CONFIGURE OUTPUT game_list.inc CONTENT "${game_list}")
target_include_directories(stonezero_env PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(stonezero_env PUBLIC stonezero_core)
