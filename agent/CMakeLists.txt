add_library(stonezero_agent STATIC
  bots/analysis_json.cpp arena/arena.cpp rl/batch_policy.cpp bots/bot.cpp arena/elo_fit.cpp bots/endgame.cpp bots/engine.cpp
  bots/forced_win.cpp arena/game_record.cpp bots/levels.cpp bots/net_agent.cpp arena/rating.cpp arena/record_file.cpp ugi/ugi.cpp
  ugi/ugi_agent.cpp ugi/ugi_limits.cpp rl/versus.cpp)
target_link_libraries(stonezero_agent
  PUBLIC stonezero_search nlohmann_json::nlohmann_json PRIVATE Eigen3::Eigen)
