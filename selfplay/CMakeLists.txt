add_library(stonezero_selfplay STATIC
  episode.cpp part.cpp replay.cpp selfplay.cpp settings.cpp shard.cpp shard_file.cpp source.cpp)
target_link_libraries(stonezero_selfplay PUBLIC stonezero_search PRIVATE nlohmann_json::nlohmann_json)
stonezero_unity(stonezero_selfplay)
