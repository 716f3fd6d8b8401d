add_library(stonezero_selfplay STATIC replay.cpp selfplay.cpp shard.cpp shard_file.cpp)
target_link_libraries(stonezero_selfplay PUBLIC stonezero_search)
