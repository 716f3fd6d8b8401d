add_library(stonezero_search STATIC
  gumbel.cpp gumbel_interior.cpp gumbel_search.cpp puct.cpp search.cpp search_all.cpp tree.cpp)
target_link_libraries(stonezero_search PUBLIC stonezero_nn)
