# One line for each folder under games/.
set(games
  stones
  fal_dachai
  connect_four
)

# The library of standard games, in examples/games/. files/standard_games.cpp has a row for each.
set(standard_games
  go hex othello gomoku breakthrough chess checkers kalah nine_mens_morris tic_tac_toe
  pig backgammon 2048 ludo)
if(STONEZERO_GAME_FILE) # that game may have one of their names
  set(standard_games "")
endif()

add_library(stonezero_env STATIC
  edition.cpp game.cpp game_presentation.cpp game_rules.cpp registry.cpp result.cpp rule_options.cpp
  derived/action_space.cpp derived/derived_baseline.cpp derived/derived_game.cpp
  derived/derived_steps.cpp derived/inputs.cpp derived/survey.cpp
  files/standard_games.cpp
  rules/boards.cpp rules/description.cpp rules/figures.cpp rules/geometry.cpp rules/history.cpp
  rules/moves.cpp rules/notation.cpp rules/picture.cpp rules/reception.cpp rules/rule_book.cpp rules/view.cpp)
set(game_list "")
foreach(game IN LISTS games)
  target_sources(stonezero_env PRIVATE games/${game}/${game}.cpp)
  string(APPEND game_list "STONEZERO_BUILT_IN(${game})\n")
endforeach()
file(CONFIGURE OUTPUT game_list.inc CONTENT "${game_list}")
target_include_directories(stonezero_env PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(stonezero_env PUBLIC stonezero_core)

set(standard_files "")
set(standard_rows "")
foreach(game IN LISTS standard_games)
  string(APPEND standard_files "namespace standard_${game} {\nstruct Own;\n"
    "using MoveList = stonezero::detail::BasicMoveList<Own>;\n"
    "#include \"examples/games/${game}.cpp\"\n}\n")
  string(REPLACE _ - name ${game})
  string(APPEND standard_rows "  if (name == \"${name}\") return standard_${game}::table();\n")
endforeach()
configure_file(files/standard_tables.cpp.in standard_tables.cpp @ONLY)
target_sources(stonezero_env PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/standard_tables.cpp")
set(standard_flags -fsigned-char -fno-tree-slp-vectorize) # as in files/compiler.cpp
if(EMSCRIPTEN)
  list(APPEND standard_flags -Os) # every page carries them all
  set_source_files_properties( # no search waits on these
    edition.cpp game_presentation.cpp registry.cpp rule_options.cpp derived/survey.cpp
    files/linked.cpp files/standard_games.cpp rules/description.cpp rules/figures.cpp
    rules/notation.cpp rules/picture.cpp rules/reception.cpp rules/view.cpp
    PROPERTIES COMPILE_OPTIONS -Oz)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU) # the second is for clang-tidy, which gets these flags
  list(APPEND standard_flags --param=max-completely-peeled-insns=2000
    -Wno-unused-command-line-argument)
endif()
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/standard_tables.cpp" PROPERTIES
  COMPILE_OPTIONS "${standard_flags}" INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include")

if(STONEZERO_LIBRARY_ONLY)
  target_sources(stonezero_env PRIVATE files/linked.cpp files/no_linked_game.cpp
    files/unknown_code.cpp)
  return()
endif()

target_sources(stonezero_env PRIVATE start_positions.cpp
  batch/batch_env.cpp
  check/check.cpp check/inspector.cpp
  files/bare_code.cpp files/cache.cpp files/compiler.cpp files/diagnostics.cpp files/library.cpp
  files/loader.cpp files/trial.cpp)
target_link_libraries(stonezero_env PRIVATE ${CMAKE_DL_LIBS})

file(GLOB hashed include/stonezero/[a-z]*.h derived/[a-z]* rules/[a-z]*)
set(script "${PROJECT_SOURCE_DIR}/cmake/GameHeaders.cmake")
add_custom_command(OUTPUT game_headers.cpp
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}"
    "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/game_headers.cpp" -P "${script}"
  DEPENDS "${script}" ${hashed} VERBATIM)
target_sources(stonezero_env PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/game_headers.cpp")
stonezero_unity(stonezero_env)
