add_library(stonezero_agent STATIC
  arena.cpp bot.cpp engine.cpp net_agent.cpp rating.cpp subprocess.cpp ugi.cpp ugi_agent.cpp)
target_link_libraries(stonezero_agent PUBLIC stonezero_search)
