add_library(stonezero_agent STATIC
  analysis_json.cpp arena.cpp batch_policy.cpp bot.cpp elo_fit.cpp endgame.cpp engine.cpp
  forced_win.cpp game_record.cpp levels.cpp net_agent.cpp rating.cpp record_file.cpp ugi.cpp
  ugi_agent.cpp ugi_limits.cpp versus.cpp)
target_link_libraries(stonezero_agent
  PUBLIC stonezero_search nlohmann_json::nlohmann_json PRIVATE Eigen3::Eigen)
