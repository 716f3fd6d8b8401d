# bots/ uses no other folder here. arena/, rl/ and ugi/ use only bots/, and bot_names uses ugi/ too.
add_library(stonezero_agent STATIC
  bots/analysis_json.cpp bots/batch_policy.cpp bots/bot.cpp bots/built_in.cpp bots/endgame.cpp
  bots/forced_win.cpp bots/levels.cpp bots/mcts_agent.cpp bots/net_agent.cpp bots/sliced_search.cpp
  arena/arena.cpp arena/elo_fit.cpp arena/game_record.cpp arena/openings.cpp arena/rating.cpp
  arena/record_file.cpp
  rl/versus.cpp
  ugi/engine.cpp ugi/ugi.cpp ugi/ugi_agent.cpp ugi/ugi_limits.cpp
  bot_names.cpp)
target_link_libraries(stonezero_agent
  PUBLIC stonezero_search nlohmann_json::nlohmann_json PRIVATE Eigen3::Eigen)
