add_library(stonezero_search STATIC
  graph/chances.cpp graph/choice.cpp graph/graph.cpp graph/graph_search.cpp graph/settings.cpp
  graph/walker.cpp graph/walker_seats.cpp mcts.cpp seat_value.cpp)
if(NOT STONEZERO_LIBRARY_ONLY)
  target_sources(stonezero_search PRIVATE
    gumbel/forest.cpp gumbel/gumbel.cpp gumbel/gumbel_interior.cpp gumbel/gumbel_search.cpp
    gumbel/search_all.cpp gumbel/seat_tree.cpp gumbel/tree.cpp solver/expectimax.cpp
    solver/solver.cpp)
endif()
target_link_libraries(stonezero_search PUBLIC stonezero_nn)
stonezero_unity(stonezero_search)
