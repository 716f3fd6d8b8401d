add_library(stonezero_selfplay STATIC
  episode.cpp part.cpp replay.cpp selfplay.cpp settings.cpp shard.cpp shard_file.cpp source.cpp)
target_link_libraries(stonezero_selfplay PUBLIC stonezero_search PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(part.cpp PROPERTIES COMPILE_OPTIONS "${cold}")
stonezero_unity(stonezero_selfplay)
