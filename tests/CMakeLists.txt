include(GoogleTest)

add_library(stonezero_test_support STATIC support/support.cpp)
target_link_libraries(stonezero_test_support PUBLIC stonezero_nn GTest::gtest GTest::gtest_main)
target_compile_definitions(stonezero_test_support PRIVATE
  STONEZERO_SOURCE="${PROJECT_SOURCE_DIR}" STONEZERO_GAME_CACHE="${PROJECT_BINARY_DIR}/game-cache")

function(stonezero_test name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE stonezero_test_support ${arg_LIBRARIES})
  target_compile_options(${name} PRIVATE -O1) # the code under test is in the libraries
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

stonezero_test(engine_tests
  LIBRARIES stonezero_agent stonezero_selfplay nlohmann_json::nlohmann_json
  SOURCES
    core/core_test.cpp core/os_test.cpp
    env/alphabeta_test.cpp env/batch_env_test.cpp env/every_game_test.cpp env/game_file_test.cpp
    env/rules_test.cpp env/standard_games_test.cpp
    nn/batch_queue_test.cpp nn/evaluator_test.cpp nn/large_game_test.cpp nn/model_test.cpp
    nn/game_file_test.cpp nn/made_up_game.cpp nn/patterns_test.cpp nn/reference_net.cpp
    search/forest_test.cpp search/graph_test.cpp search/gumbel_test.cpp search/mcts_test.cpp
    search/seats_test.cpp search/solver_test.cpp
    selfplay/part_test.cpp selfplay/selfplay_test.cpp selfplay/source_test.cpp
    agent/arena_test.cpp agent/dice_match_test.cpp agent/endgame_test.cpp agent/levels_test.cpp
    agent/net_agent_test.cpp agent/record_file_test.cpp agent/ugi_test.cpp
    env/start_positions_test.cpp)

# Through the shared library, as its users call it.
stonezero_test(embed_tests LIBRARIES stonezero::stonezero
  SOURCES embed/board_test.cpp embed/c_api_test.cpp embed/slices_test.cpp)

# On its own, because it replaces operator new and wraps C's allocators.
stonezero_test(allocation_tests SOURCES env/allocation_test.cpp)
if(NOT APPLE) # whose linker cannot wrap
  target_link_options(allocation_tests PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)
endif()

if(STONEZERO_TORCH)
  stonezero_test(training_tests LIBRARIES stonezero_train
    SOURCES fuzz/corpus_test.cpp fuzz/targets.cpp
      nn/made_up_game.cpp nn/torch/cell_test.cpp nn/torch/large_game_test.cpp
      nn/torch/learner_test.cpp
      train/calibration_test.cpp train/checkpoint_writer_test.cpp train/config_test.cpp
      train/device_choice_test.cpp train/device_test.cpp train/run_test.cpp
      train/game_file_config_test.cpp train/settings_test.cpp train/trainer_test.cpp)
endif()

if(STONEZERO_FUZZ)
  add_executable(fuzz fuzz/targets.cpp)
  target_link_libraries(fuzz PRIVATE stonezero_train_formats)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()

# StoneZero compiles game files itself. This is for the compiler's warnings, and the linter.
file(GLOB game_files "${PROJECT_SOURCE_DIR}/examples/games/[a-z]*.cpp"
  "${PROJECT_SOURCE_DIR}/benchmarks/games/*.cpp" data/games/[a-z]*.cpp)
add_library(game_files OBJECT ${game_files})
target_include_directories(game_files PRIVATE "${PROJECT_SOURCE_DIR}/env/include")
target_compile_options(game_files PRIVATE -O0)
