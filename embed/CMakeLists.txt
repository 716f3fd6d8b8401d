set(linked_game "")
if(STONEZERO_GAME_FILE) # apart, since it must see none of our definitions
  add_library(stonezero_linked_game OBJECT "${STONEZERO_GAME_FILE}")
  target_include_directories(stonezero_linked_game PRIVATE ../env/include)
  target_compile_options(stonezero_linked_game PRIVATE -O3 -fsigned-char ${STONEZERO_GAME_FLAGS})
  # In a namespace of its own, it shares none of the header's variables with the built-in games.
  target_compile_definitions(stonezero_linked_game PRIVATE stonezero=stonezero_linked)
  set(linked_game $<TARGET_OBJECTS:stonezero_linked_game>)
endif()

if(EMSCRIPTEN)
  add_subdirectory(js)
else()
  add_subdirectory(c)
endif()
