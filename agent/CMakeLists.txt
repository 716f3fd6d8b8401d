# bots/ uses no other folder here. arena/, gtp/, rl/ and ugi/ use only bots/, and bot_names uses gtp/
# and ugi/ too. puzzles/ uses only view_json, and played/ that and the game record.
add_library(stonezero_agent STATIC
  bots/bot.cpp bots/built_in.cpp bots/endgame.cpp bots/forced_win.cpp bots/levels.cpp
  bots/mcts_agent.cpp bots/net_agent.cpp bots/sliced_search.cpp)
if(EMSCRIPTEN OR NOT STONEZERO_LIBRARY_ONLY)
  set(json_sources bots/analysis_json.cpp arena/game_record.cpp played/outlook.cpp
    played/played_game.cpp puzzles/puzzle.cpp view_json.cpp)
  target_sources(stonezero_agent PRIVATE ${json_sources} puzzles/prover.cpp)
  if(EMSCRIPTEN)
    set_source_files_properties(${json_sources} PROPERTIES COMPILE_OPTIONS ${cold})
  endif()
endif()
if(NOT STONEZERO_LIBRARY_ONLY)
  target_sources(stonezero_agent PRIVATE
    bots/batch_policy.cpp bots/engine_process.cpp
    arena/arena.cpp arena/elo_fit.cpp arena/openings.cpp arena/rating.cpp arena/record_file.cpp
    gtp/gtp.cpp gtp/gtp_agent.cpp gtp/route.cpp gtp/vertex.cpp
    rl/versus.cpp
    ugi/engine.cpp ugi/ugi.cpp ugi/ugi_agent.cpp ugi/ugi_limits.cpp
    bot_names.cpp)
endif()
target_link_libraries(stonezero_agent
  PUBLIC stonezero_search nlohmann_json::nlohmann_json PRIVATE Eigen3::Eigen)
stonezero_unity(stonezero_agent)
