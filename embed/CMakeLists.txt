set(linked_game "")
if(STONEZERO_GAME_FILE) # apart, since it must see none of our definitions
  add_library(stonezero_linked_game OBJECT "${STONEZERO_GAME_FILE}")
  target_include_directories(stonezero_linked_game PRIVATE ../env/include)
  target_compile_options(stonezero_linked_game PRIVATE -O3)
  set(linked_game $<TARGET_OBJECTS:stonezero_linked_game>)
endif()

if(EMSCRIPTEN)
  add_subdirectory(js)
else()
  add_subdirectory(c)
endif()
