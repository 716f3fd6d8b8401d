# bots/ uses no other folder here. arena/, gtp/, rl/ and ugi/ use only bots/, and bot_names uses gtp/
# and ugi/ too. puzzles/ uses only view_json, and played/ that and the game record.
add_library(stonezero_agent STATIC
  bots/bot.cpp bots/built_in.cpp bots/endgame.cpp bots/forced_win.cpp bots/levels.cpp
  bots/mcts_agent.cpp bots/net_agent.cpp bots/sliced_search.cpp)
target_link_libraries(stonezero_agent PUBLIC stonezero_search nlohmann_json::nlohmann_json)
if(STONEZERO_LIBRARY_ONLY AND NOT EMSCRIPTEN)
  return()
endif()

# Text, protocols and referees, which wait on the bots.
add_library(stonezero_agent_cold OBJECT
  arena/game_record.cpp bots/analysis_json.cpp played/outlook.cpp played/played_game.cpp
  puzzles/puzzle.cpp view_json.cpp)
target_compile_options(stonezero_agent_cold PRIVATE ${cold})
target_link_libraries(stonezero_agent_cold
  PRIVATE stonezero_search nlohmann_json::nlohmann_json Eigen3::Eigen)
target_sources(stonezero_agent PRIVATE puzzles/prover.cpp $<TARGET_OBJECTS:stonezero_agent_cold>)
if(NOT STONEZERO_LIBRARY_ONLY)
  target_sources(stonezero_agent PRIVATE
    bots/batch_policy.cpp bots/engine_process.cpp bots/outside_net.cpp rl/versus.cpp)
  target_sources(stonezero_agent_cold PRIVATE
    arena/arena.cpp arena/elo_fit.cpp arena/move_list.cpp arena/openings.cpp arena/rating.cpp
    arena/record_file.cpp
    gtp/gtp.cpp gtp/gtp_agent.cpp gtp/route.cpp gtp/vertex.cpp
    ugi/engine.cpp ugi/ugi.cpp ugi/ugi_agent.cpp ugi/ugi_limits.cpp
    bot_names.cpp)
endif()
stonezero_unity(stonezero_agent stonezero_agent_cold)
