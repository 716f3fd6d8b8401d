add_library(stonezero_search STATIC
  gumbel/gumbel.cpp gumbel/gumbel_interior.cpp gumbel/gumbel_search.cpp mcts.cpp puct.cpp search.cpp gumbel/search_all.cpp tree.cpp)
target_link_libraries(stonezero_search PUBLIC stonezero_nn)
