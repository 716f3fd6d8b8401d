add_library(stonezero_search STATIC gumbel.cpp puct.cpp search.cpp tree.cpp)
target_link_libraries(stonezero_search PUBLIC stonezero_nn)
